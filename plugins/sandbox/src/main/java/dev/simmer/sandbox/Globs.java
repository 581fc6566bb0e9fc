package dev.simmer.sandbox;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds files by a pattern for their names. */
final class Globs {
  private Globs() {}

  /**
   * Returns the readable files and directories that these paths name, from {@code base}. The paths
   * are separated by white space, and the last part of each may hold a {@code *}.
   */
  static List<Path> find(Path base, String paths) throws IOException {
    List<Path> found = new ArrayList<>();
    for (String each : paths.strip().split("\\s+", -1)) {
      Path path = base.resolve(each);
      Path parent = path.getParent();
      if (!each.contains("*")) {
        found.add(path);
      } else if (parent != null && Files.isDirectory(parent) && Files.isReadable(parent)) {
        String name = path.getFileName().toString();
        try (DirectoryStream<Path> matches = Files.newDirectoryStream(parent, name)) {
          matches.forEach(found::add);
        }
      }
    }
    found.removeIf(path -> !Files.isReadable(path));
    return found;
  }
}
