/**
 * The form in which an object is cached: compressed JSON, and the few fields that lookups need.
 * {@code ObjectParser} cuts an object down, {@code Packer} picks a similar one as its dictionary,
 * and {@code Packed} holds the difference.
 */
@NullMarked
package dev.lull.internal.object;

import org.jspecify.annotations.NullMarked;
