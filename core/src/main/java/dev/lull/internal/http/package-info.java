/** What every request shares, whatever the client: deadline, rate limit, metrics and errors. */
@NullMarked
package dev.lull.internal.http;

import org.jspecify.annotations.NullMarked;
