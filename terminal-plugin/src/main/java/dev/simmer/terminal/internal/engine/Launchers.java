package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.ToolException;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens a launcher when a command first needs one. A failure is not remembered, because its cause,
 * such as a full disk, may pass.
 */
public final class Launchers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Launchers.class);

  private final String shell;
  private final String searchPath;
  private final List<Launcher.Factory> factories;

  @GuardedBy("this")
  private final Map<Launcher.Factory, Launcher> opened = new HashMap<>();

  @GuardedBy("this")
  private boolean hasWarned;

  /**
   * Prepares to run the bash at {@code shell}, or the one of that name on {@code searchPath}.
   *
   * @param factories best first
   */
  public Launchers(String shell, String searchPath, List<Launcher.Factory> factories) {
    this.shell = shell;
    this.searchPath = searchPath;
    this.factories = factories;
  }

  /** Returns the best launcher that can be opened now. */
  synchronized Launcher best() throws IOException {
    for (Launcher.Factory factory : factories.subList(0, factories.size() - 1)) {
      try {
        return open(factory);
      } catch (IOException e) {
        if (!hasWarned) {
          LOG.warn("Falling back on the portable launcher: {}", e.getMessage());
        }
        hasWarned = true;
      }
    }
    return open(factories.get(factories.size() - 1));
  }

  @GuardedBy("this")
  private Launcher open(Launcher.Factory factory) throws IOException {
    Launcher launcher = opened.get(factory);
    if (launcher == null) {
      launcher = factory.open(findBash());
      opened.put(factory, launcher);
    }
    return launcher;
  }

  /** Returns the absolute path of the bash that commands run in. */
  String findBash() {
    Stream<File> candidates =
        shell.contains(File.separator)
            ? Stream.of(new File(shell))
            : Stream.concat(
                    Stream.of(searchPath.split(File.pathSeparator, -1)),
                    Stream.of("/bin", "/usr/bin"))
                .map(directory -> new File(directory, shell))
                // A relative entry would let a checkout supply its own bash.
                .filter(File::isAbsolute);
    Optional<File> bash = candidates.filter(file -> file.isFile() && file.canExecute()).findFirst();
    return bash.orElseThrow(
            () ->
                new ToolException(
                    "Nothing was run: "
                        + shell
                        + " was not found. Install bash, or set terminal.shell to its path."))
        .getAbsolutePath();
  }

  @Override
  public synchronized void close() {
    opened.values().forEach(Launcher::close);
    opened.clear();
  }
}
