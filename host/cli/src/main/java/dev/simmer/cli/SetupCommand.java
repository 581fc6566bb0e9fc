package dev.simmer.cli;

import dev.simmer.cli.setup.Application;
import dev.simmer.cli.setup.Change;
import dev.simmer.cli.setup.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "setup",
    description = {
      "Adds Simmer to a coding agent: the server, and a companion that wakes the model.",
      "It only shows the changes, unless you give --write."
    },
    customSynopsis = "simmer setup APP [--write] [--trust] [--remove] [-- MCP-OPTIONS]",
    footer = "%nTry: simmer setup claude -- --ttl 300")
final class SetupCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(
      index = "0",
      paramLabel = "APP",
      description = "claude, codex, gemini, opencode or pi.")
  private @Nullable Application application;

  @Parameters(
      index = "1..*",
      paramLabel = "MCP-OPTIONS",
      description = "Options for simmer mcp. They add to those of an earlier setup.")
  private List<String> options = new ArrayList<>();

  @Option(names = "--write", description = "Makes the changes.")
  private boolean write;

  @Option(
      names = "--trust",
      description = "Approves Simmer's tools and hook in advance, within the application's rules.")
  private boolean trust;

  @Option(names = "--remove", description = "Undoes the setup.")
  private boolean remove;

  SetupCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Application chosen = Objects.requireNonNull(application);
    Path launcher = Path.of(System.getProperty("simmer.launcher"));
    // The options of an earlier setup are kept, since dropping one could turn a sandbox off.
    ServerOptions server =
        ServerOptions.of(remove ? List.of() : chosen.serverCommand(console.environment()), console);
    server.add(options);
    if (chosen == Application.PI && server.remove("--keep-warm")) {
      console.print("pi renews its own cache, so --keep-warm is left out.");
    }
    if (!remove) {
      server.command().checkOptions();
    }
    List<Change> changes =
        new Request(chosen, launcher, server.words(), trust, remove, console.environment()).plan();
    for (Change change : changes) {
      String description = change.description().replaceAll("(?i)(password=)[^&\"]*", "$1…");
      console.print("- " + description.strip().replace("\n", "\n    "));
      if (write) {
        change.apply();
      }
    }
    if (!remove) {
      console.print(approval(chosen));
    }
    if (write && !remove) {
      console.print("");
      if (new Doctor(console, server.command().options()).examine(chosen) != ExitCode.OK) {
        console.print("The setup is written, but what failed above needs mending.");
        return ExitCode.FAILED;
      }
    }
    if (changes.isEmpty()) {
      console.print("There is nothing to change.");
    } else {
      console.print(
          write
              ? "Done. Restart the application."
              : "Nothing was changed. Add --write to make these changes.");
    }
    return ExitCode.OK;
  }

  private String approval(Application chosen) {
    return trust || !chosen.asksForApproval()
        ? "Simmer's tools need no approval, except as the application's rules for commands say."
        : "The application will ask you to approve Simmer's tools. --trust approves them in advance.";
  }
}
