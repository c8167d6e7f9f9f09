/** The form in which an object is cached: bytes, and the few fields that lookups need. */
@NullMarked
package dev.lull.internal.object;

import org.jspecify.annotations.NullMarked;
