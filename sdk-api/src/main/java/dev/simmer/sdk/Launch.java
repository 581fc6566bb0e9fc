package dev.simmer.sdk;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A process that a tool is about to start for a session. Immutable.
 *
 * @see CommandWrapper
 * @since 0.2.0
 */
public final class Launch {
  private final ExtensionContext context;
  private final List<String> command;
  private final Path directory;
  private final Map<String, String> environment;
  private final boolean remote;

  private Launch(
      ExtensionContext context,
      List<String> command,
      Path directory,
      Map<String, String> environment,
      boolean remote) {
    if (command.isEmpty()) {
      throw new IllegalArgumentException("a command needs at least a program");
    }
    this.context = requireNonNull(context, "context");
    this.command = List.copyOf(command);
    this.directory = requireNonNull(directory, "directory");
    this.environment = Map.copyOf(environment);
    this.remote = remote;
  }

  /** Returns the launch of a program and its arguments, with this complete environment. */
  public static Launch of(
      ExtensionContext context,
      List<String> command,
      Path directory,
      Map<String, String> environment) {
    return new Launch(context, command, directory, environment, false);
  }

  /** Returns a copy that starts another program, which usually goes on to start this one. */
  public Launch withCommand(List<String> command) {
    return new Launch(context, command, directory, environment, remote);
  }

  /** Returns a copy with another complete environment. */
  public Launch withEnvironment(Map<String, String> environment) {
    return new Launch(context, command, directory, environment, remote);
  }

  /**
   * Returns a copy that {@linkplain #isRemote() is remote}.
   *
   * @since 0.3.0
   */
  public Launch asRemote() {
    return new Launch(context, command, directory, environment, true);
  }

  /**
   * Returns whether the process starts on another machine or in a container. Its program and its
   * directory are then the far side's, and its environment is added to what it has there.
   *
   * @since 0.3.0
   */
  public boolean isRemote() {
    return remote;
  }

  /** Returns the session for which the process runs. */
  public ExtensionContext context() {
    return context;
  }

  /** Returns the program and its arguments. No shell reads them, so they need no quoting. */
  public List<String> command() {
    return command;
  }

  /** Returns the directory in which the process starts. A model may have chosen it. */
  public Path directory() {
    return directory;
  }

  /** Returns the process's complete environment. */
  public Map<String, String> environment() {
    return environment;
  }
}
