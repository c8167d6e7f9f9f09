/** Cuts JSON into values by byte offset, so that a list is cached without building a tree. */
@NullMarked
package dev.lull.internal.json;

import org.jspecify.annotations.NullMarked;
