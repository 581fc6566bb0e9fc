package dev.simmer.cli.setup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A file that a setup may write. Its links, its owner and its permissions stay as they are.
 *
 * @param target where the content is, or will be, behind any symbolic links
 */
record WritableFile(Path path, Path target) {
  private static final int MAX_LINKS = 40;

  /** Checks that the file can be written, so that a setup is refused before it changes anything. */
  static WritableFile of(Path path) throws IOException {
    Path target = followLinks(path.toAbsolutePath(), MAX_LINKS);
    Path nearest = target;
    while (!Files.exists(nearest)) {
      nearest = requireNonNull(nearest.getParent());
    }
    if (!Files.isWritable(nearest)) {
      throw new SetupException("Cannot write " + path + ": you may not change " + nearest + ".");
    }
    return new WritableFile(path, target);
  }

  /** Returns whether the content can also be reached by another name. */
  boolean isShared() throws IOException {
    return Files.isSymbolicLink(path)
        || (Files.exists(target) && (int) Files.getAttribute(target, "unix:nlink") > 1);
  }

  /** Replaces the file in one step where a new file can be just like it, and otherwise in place. */
  void write(String content) throws IOException {
    Path directory = Files.createDirectories(requireNonNull(target.getParent()));
    if (!Files.isWritable(directory)) {
      Files.writeString(target, content);
      return;
    }
    Path draft = Files.writeString(Files.createTempFile(directory, ".simmer", null), content);
    try {
      if (!Files.exists(target)) {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } else if (identity(draft).equals(identity(target))) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        Files.writeString(target, content);
      }
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static Object identity(Path file) throws IOException {
    return Files.readAttributes(file, "unix:nlink,uid,gid");
  }

  /**
   * Unlike {@link Path#toRealPath}, this also follows a link to something that is not there yet.
   */
  private static Path followLinks(Path path, int linksLeft) throws IOException {
    if (Files.exists(path)) {
      return path.toRealPath();
    } else if (linksLeft == 0) {
      throw new SetupException(path + " is a link that leads back to itself. Mend it first.");
    }
    Path real =
        followLinks(requireNonNull(path.getParent()), linksLeft).resolve(path.getFileName());
    return Files.isSymbolicLink(real)
        ? followLinks(real.resolveSibling(Files.readSymbolicLink(real)), linksLeft - 1)
        : real;
  }
}
