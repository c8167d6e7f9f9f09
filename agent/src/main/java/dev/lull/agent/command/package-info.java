/**
 * The command line. {@link dev.lull.agent.command.Commands} lists the commands and turns whatever
 * they throw into one line. Each is a {@code Subcommand}, which has flags for the settings that it
 * names, and prints only through a {@link dev.lull.agent.command.Console}.
 */
@NullMarked
package dev.lull.agent.command;

import org.jspecify.annotations.NullMarked;
