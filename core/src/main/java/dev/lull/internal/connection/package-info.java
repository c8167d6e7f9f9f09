/** Makes one cluster's services from its backend and the application's replacements. */
@NullMarked
package dev.lull.internal.connection;

import org.jspecify.annotations.NullMarked;
