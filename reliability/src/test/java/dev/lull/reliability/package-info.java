/**
 * Tries to break the agent jar, from outside and as a user would run it. {@code stage} runs the
 * clusters and the agent's processes. {@code chaos}, {@code soak} and {@code hostile} are the three
 * trials, and {@code oracle} judges the first. Neither the agent nor its controllers are on this
 * module's class path.
 */
package dev.lull.reliability;
