/**
 * {@link dev.lull.agent.config.Settings} is the one table of settings. Each has a flag, a variable
 * and a key in the file, all spelled from its name, and {@link dev.lull.agent.config.Configuration}
 * picks among them in that order.
 */
@NullMarked
package dev.lull.agent.config;

import org.jspecify.annotations.NullMarked;
