package dev.simmer.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.simmer.cli.rules.ApplicationRules;
import dev.simmer.cli.setup.Application;
import dev.simmer.cli.setup.Request;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.host.config.Setting;
import dev.simmer.sdk.ToolResult;
import dev.simmer.store.JdbcStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** The checks of {@code simmer doctor}. Each tries the real thing, and prints one line. */
final class Doctor {
  private static final String SANDBOX = "sandbox.enabled";

  private final Console console;
  private final SessionOptions options;
  private boolean failed;

  /** What a check found. A check that fails throws instead. */
  private record Finding(String state, String text) {
    static Finding ok(String text) {
      return new Finding("ok", text);
    }

    static Finding unused(String text) {
      return new Finding("-", text);
    }
  }

  Doctor(Console console, SessionOptions options) {
    this.console = console;
    this.options = options;
  }

  /** Runs every check, and returns the exit code. */
  int examineAll() {
    return examine(List.of(Application.values()), Files.exists(JdbcStore.defaultFile()));
  }

  /** Runs the checks of what one application's server uses, and returns the exit code. */
  int examine(Application application) {
    return examine(List.of(application), false);
  }

  private int examine(List<Application> applications, boolean usualStore) {
    check(
        "java", "", () -> Finding.ok(Runtime.version() + " in " + System.getProperty("java.home")));
    // The other checks of a host would only repeat a failure of the settings.
    if (check("settings", "Correct or remove what that names.", this::settings)) {
      check(
          "plugins", "Install a working version, or run simmer plugins remove ID.", this::plugins);
      check("bash", "Install bash, or name one in terminal.shell.", this::bash);
      check(
          "sandbox",
          "Install bubblewrap and allow user namespaces, or turn " + SANDBOX + " off.",
          this::sandbox);
    }
    check(
        "store",
        "Mend that, or name another store with --store.",
        () -> store(usualStore || options.store().isGiven()));
    for (Application application : applications) {
      String remedy =
          "Run simmer setup " + application + " --write, with --trust if you want that.";
      check(application.toString(), remedy, () -> setup(application));
    }
    return failed ? ExitCode.FAILED : ExitCode.OK;
  }

  private boolean check(String name, String remedy, Callable<Finding> trial) {
    try {
      print(name, trial.call());
      return true;
    } catch (Exception e) {
      print(name, new Finding("FAILED", SimmerCommand.describe(e)));
      print("", new Finding("", remedy));
      failed = true;
      return false;
    }
  }

  private void print(String name, Finding finding) {
    console.print("%-7s%-10s%s".formatted(finding.state(), name, Console.oneLine(finding.text())));
  }

  private Finding settings() {
    List<String> sources =
        options.settings(console).stream()
            .map(Setting::origin)
            .filter(origin -> !origin.equals("default"))
            .distinct()
            .toList();
    return Finding.ok(sources.isEmpty() ? "the defaults" : "from " + String.join(", ", sources));
  }

  private Finding plugins() {
    try (Host host = options.host(console).build()) {
      String problems =
          host.plugins().stream()
              .flatMap(
                  plugin ->
                      plugin
                          .problem()
                          .map(problem -> plugin.id() + " did not load: " + problem)
                          .stream())
              .collect(joining("; "));
      require(problems.isEmpty(), problems);
      return Finding.ok(host.plugins().stream().map(PluginStatus::id).collect(joining(", ")));
    }
  }

  private Finding bash() throws InterruptedException {
    return runCommand(false)
        .map(Finding::ok)
        .orElse(Finding.unused("the settings let no test command run"));
  }

  private Finding sandbox() throws InterruptedException {
    boolean on = ApplicationRules.isSandboxed(options.settings(console));
    try {
      return runCommand(true)
          .map(version -> on ? Finding.ok("on") : Finding.unused("off, but it works"))
          .orElse(Finding.unused("the settings let no test command run"));
    } catch (UsageException e) {
      if (on) {
        throw e;
      }
      return Finding.unused("off, and would not work here. " + e.getMessage());
    }
  }

  /** Returns the version of bash, or nothing if a rule or a setting refuses the call. */
  private Optional<String> runCommand(boolean sandboxed) throws InterruptedException {
    List<Setting> trial = List.of(Setting.of(SANDBOX, sandboxed, "simmer doctor"));
    try (Host host = options.host(console, trial).build();
        Session session = host.newSession().open()) {
      ToolResult result =
          session.call("bash", Map.of("command", "echo \"$BASH_VERSION\"", "timeout", 60)).await();
      if (ExitCode.isRefusal(result)) {
        return Optional.empty();
      }
      require(!result.isError() && result.exitCode().orElse(1) == 0, result.text());
      return Optional.of(result.text());
    }
  }

  /** Tries a scratch store where none is in use, so that a check leaves none behind. */
  private Finding store(boolean inUse) throws IOException {
    if (inUse) {
      options.store().builder(console).open().close();
      return Finding.ok("it opens");
    }
    Path scratch = Files.createTempDirectory("simmer-doctor");
    try {
      JdbcStore.builder(scratch.resolve("store.db").toString()).open().close();
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return Finding.ok("none is in use, but SQLite works");
  }

  private Finding setup(Application application) throws IOException, InterruptedException {
    List<String> command = application.serverCommand(console.environment());
    if (command.isEmpty()) {
      return Finding.unused("not set up");
    }
    Path launcher = Path.of(command.get(0));
    require(Files.isExecutable(launcher), launcher + " is gone, or cannot be run.");
    ServerOptions recorded = ServerOptions.of(command, console);
    boolean whole = false;
    for (boolean trust : List.of(true, false)) {
      whole |=
          new Request(application, launcher, recorded.words(), trust, false, console.environment())
              .filesAreInPlace();
    }
    require(
        whole && command.contains("--app"),
        "Its setup has been changed, or is that of another release.");
    return Finding.ok(
        "its server starts, with "
            + ServerTrial.countTools(launcher, application, recorded.withoutStore(), console)
            + " tools");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new UsageException(otherwise);
    }
  }
}
