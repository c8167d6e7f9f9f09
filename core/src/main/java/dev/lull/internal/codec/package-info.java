/** Between JSON and the classes that users choose: records, trees, or a client's models. */
@NullMarked
package dev.lull.internal.codec;

import org.jspecify.annotations.NullMarked;
