/**
 * An operator that serves one page for each {@code Site}. Start with {@code Sites}, the controller.
 * {@code Main} runs it, and the records are the kinds that it reads and writes.
 */
@NullMarked
package com.example.sites;

import org.jspecify.annotations.NullMarked;
