/**
 * The agent's settings. {@link dev.lull.agent.config.Configuration} declares them as picocli
 * options, and {@link dev.lull.agent.config.ConfigurationOptions} adds variables and the file.
 */
@NullMarked
package dev.lull.agent.config;

import org.jspecify.annotations.NullMarked;
