/** New work goes first: the queue that decides which key is reconciled next. */
@NullMarked
package dev.lull.internal.queue;

import org.jspecify.annotations.NullMarked;
