/**
 * The long-running agent. {@link dev.lull.agent.run.AgentModule} says what it is made of, with one
 * more Guice module for each name in {@code --controllers}; {@link dev.lull.agent.run.Agent} starts
 * and stops those parts in order.
 */
@NullMarked
package dev.lull.agent.run;

import org.jspecify.annotations.NullMarked;
