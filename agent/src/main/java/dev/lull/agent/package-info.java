/**
 * The runnable jar. {@link dev.lull.agent.Main} hands over to {@code command}, which holds one
 * class for each command. {@code config} declares the settings, and {@code run} assembles the
 * long-running agent from them, with its routes in {@code http}.
 *
 * <p>The agent's interface is its command line and routes. Its classes are no API.
 */
@NullMarked
package dev.lull.agent;

import org.jspecify.annotations.NullMarked;
