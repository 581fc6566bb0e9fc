package dev.simmer.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Holds the help of {@code simmer await}. The launcher runs that command, in {@code await.sh}. */
@Command(
    name = "await",
    description = {
      "For a coding agent's stop hook: waits while the agent's own simmer mcp owes it an ending.",
      "Prints the ending on standard error and exits with 2, or exits with 0 if none is owed."
    },
    footer = "%nsimmer setup installs the hook.")
final class AwaitCommand {
  @Option(
      names = "--all",
      description = "Also waits for jobs that were started in the background, such as servers.")
  boolean all;

  @Option(
      names = "--app",
      paramLabel = "APP",
      description = "claude, codex or gemini: waits in the way that suits that application's mode.")
  String application = "";

  @Option(
      names = "--at-start",
      description = "For Claude Code's SessionStart hook: waits up to 6 s for the server to start.")
  boolean atStart;

  @Option(
      names = "--before-call",
      description =
          "For a hook that runs before a call: passes its input to the server. It does not wait.")
  boolean beforeCall;
}
