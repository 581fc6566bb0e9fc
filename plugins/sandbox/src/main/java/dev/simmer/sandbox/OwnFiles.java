package dev.simmer.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The files that a session has of its own, in its {@link Holder}'s directory. They are planned for
 * each command, but made only before the first, while no command can interfere. Each method returns
 * a path relative to that directory.
 */
final class OwnFiles {
  /** The text of a file, which is worked out only if the file is made. */
  interface Content {
    byte[] read() throws IOException;
  }

  private interface Step {
    void takeIn(Path directory) throws IOException;
  }

  private static final String OWNERS = "unix:uid,gid";

  private final List<Step> steps = new ArrayList<>();

  /** Plans an empty directory that stands in for {@code place}. */
  Path directory(Path place) {
    Path own = nameFor(place);
    steps.add(directory -> Files.createDirectories(directory.resolve(own)));
    return own;
  }

  /** Plans a file that stands in for {@code place}. */
  Path file(Path place, Content content) {
    return write(nameFor(place), content);
  }

  /** Plans a file at {@code own}, which may lie in a planned directory. */
  Path write(Path own, Content content) {
    steps.add(
        directory -> {
          Files.createDirectories(directory.resolve(own).getParent());
          Files.write(directory.resolve(own), content.read());
        });
    return own;
  }

  /**
   * Plans a directory that shows {@code real}, but keeps changes to itself. The holder mounts it,
   * or removes it if the kernel refuses.
   */
  Path overlay(Path real) {
    Path own = Path.of("overlays").resolve(nameFor(real));
    steps.add(
        directory -> {
          Path overlay = directory.resolve(own);
          // Two homes may lead to one cache.
          if (Files.notExists(overlay)) {
            for (String part : List.of("upper", "work", "merged")) {
              Files.createDirectories(overlay.resolve(part));
            }
            // An option of mount cannot hold every path, so it names this link.
            Files.createSymbolicLink(overlay.resolve("lower"), real);
            if (!Files.readAttributes(real, OWNERS)
                .equals(Files.readAttributes(directory, OWNERS))) {
              copyDirectories(real, overlay.resolve("upper"));
            }
          }
        });
    return own.resolve("merged");
  }

  void makeIn(Path directory) throws IOException {
    for (Step step : steps) {
      step.takeIn(directory);
    }
  }

  /**
   * The kernel copies a directory when a file is first made in it, but cannot copy one whose owner
   * or group is unknown in the user namespace.
   */
  private static void copyDirectories(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (Path entry : Globs.find(from, "*")) {
      if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
        copyDirectories(entry, to.resolve(entry.getFileName()));
      }
    }
  }

  static Path nameFor(Path place) {
    return Path.of(Sha256.of(place.toString()).substring(0, 16));
  }
}
