package dev.simmer.cli;

import java.io.File;

/** The entry point that {@code bin/simmer} starts. */
public final class Main {
  private Main() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] arguments) {
    Console console = takeOverProcess();
    if (arguments.length > 0 && arguments[0].equals("mcp")) {
      Preload.forFirstReply();
    }
    System.exit(SimmerCommand.execute(console, arguments));
  }

  /** Returns the process's streams, and leaves only masked standard error to other code. */
  static Console takeOverProcess() {
    // SLF4J would otherwise open every jar in search of a provider, and then announce this one.
    System.getProperties().putIfAbsent("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
    Console console = Console.ofProcess();
    System.setErr(new MaskedStream(System.err));
    // A program may be reading standard output as JSON or MCP, so send anything that a plugin
    // prints to standard error.
    System.setOut(System.err);
    if (Boolean.getBoolean("simmer.ownsTmpdir")) {
      // The launcher's cleaner would delete the folder too, but only after the exit has been seen.
      new File(System.getProperty("java.io.tmpdir")).deleteOnExit();
    }
    return console;
  }
}
