package dev.simmer.cli;

import java.io.File;

/** The entry point that {@code bin/simmer} starts. */
public final class Main {
  private Main() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] arguments) {
    if (arguments.length > 0 && arguments[0].equals("mcp")) {
      Preload.jdk();
    }
    System.exit(SimmerCommand.execute(takeOverProcess(), arguments));
  }

  /** Returns the process's streams, and leaves only masked standard error to other code. */
  static Console takeOverProcess() {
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
