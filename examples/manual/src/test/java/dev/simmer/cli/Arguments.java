package dev.simmer.cli;

import java.util.List;

/** Reaches the command line's parser, which is private to this package. */
public final class Arguments {
  private Arguments() {}

  /** Parses the words after {@code simmer}, and runs nothing. A mistake throws. */
  public static void parse(List<String> words) {
    Console console = Console.ofProcess();
    String[] arguments = words.toArray(String[]::new);
    SimmerCommand.configured(SimmerCommand.commandLine(console, arguments), console)
        .parseArgs(arguments);
  }
}
