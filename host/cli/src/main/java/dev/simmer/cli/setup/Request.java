package dev.simmer.cli.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the user asked {@code simmer setup} for.
 *
 * @param options what follows {@code simmer mcp} in the server's command line
 */
public record Request(
    Application application,
    Path launcher,
    List<String> options,
    boolean trust,
    boolean remove,
    Map<String, String> environment) {
  /**
   * A hook waits as long as a job runs, so its time limit is only there because one is required.
   */
  static final int HOOK_SECONDS = 7 * 24 * 60 * 60;

  /** Returns a request that only says where to look for an application's files. */
  static Request toRead(Application application, Map<String, String> environment) {
    return new Request(application, Path.of(""), List.of(), false, false, environment);
  }

  /**
   * Returns the changes that would meet the request, in order. It reads every file that they touch,
   * so a broken one is reported before anything is written.
   */
  public List<Change> plan() throws IOException {
    return makePlan().changes();
  }

  /** Returns whether the files that a setup writes by itself already meet the request. */
  public boolean filesAreInPlace() throws IOException {
    return !makePlan().changesFiles();
  }

  private Plan makePlan() throws IOException {
    Plan plan = new Plan();
    switch (application) {
      case CLAUDE -> ClaudeCode.plan(this, plan);
      case CODEX -> Codex.plan(this, plan);
      case GEMINI -> GeminiCli.plan(this, plan);
      case OPENCODE, PI -> Script.plan(this, plan);
    }
    return plan;
  }

  List<String> serverArguments() {
    return Stream.concat(
            Stream.of("mcp", "--companion", "--app", application.toString()), options.stream())
        .toList();
  }

  /** Returns the shell command that runs {@code simmer await} for the application. */
  String hook() {
    return "'" + launcher.toString().replace("'", "'\\''") + "' await --app " + application;
  }

  /** Returns the directory that {@code variable} names, or else one under the user's home. */
  Path directory(String variable, String underHome) {
    String given = environment.getOrDefault(variable, "");
    return given.isEmpty()
        ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), underHome)
        : Path.of(given);
  }

  /** Returns a builder for one of the application's own commands. */
  ProcessBuilder command(String program, String... arguments) {
    Path found =
        Stream.of(environment.getOrDefault("PATH", "").split(":"))
            .map(directory -> Path.of(directory, program))
            .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
            .findFirst()
            .orElseThrow(
                () -> new SetupException(program + " is not on the PATH. Install it first."));
    ProcessBuilder builder = new ProcessBuilder(found.toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }
}
