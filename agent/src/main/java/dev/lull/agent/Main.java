package dev.lull.agent;

import dev.lull.agent.command.Commands;
import dev.lull.agent.command.Console;

/** The jar's entry point. */
public final class Main {
  private Main() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] arguments) {
    System.exit(Commands.execute(Console.system(), arguments));
  }
}
