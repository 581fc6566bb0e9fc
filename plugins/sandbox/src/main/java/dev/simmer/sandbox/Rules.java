package dev.simmer.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What one command finds at which path. Of the rules for a path and its ancestors the deepest
 * holds, and a path under no rule does not exist. Of two rules for one path the first holds.
 */
final class Rules {
  static final Path ROOT = Path.of("/");

  enum Access {
    READ_ONLY,
    WRITABLE,
    HIDDEN,
    /** A writable directory of the session's own, in place of the machine's. */
    OWN,
    /** A symbolic link, which is made only where the real directory is out of sight. */
    LINK
  }

  /**
   * A rule for a real path.
   *
   * @param source what is shown there; a relative path names one of the session's own files
   */
  record Rule(Access access, Path source) {}

  /** Sorted, so that a directory comes before whatever is in it. */
  private final SortedMap<Path, Rule> rules = new TreeMap<>();

  SortedMap<Path, Rule> all() {
    return rules;
  }

  /** Hides a file or directory, if it exists. */
  void hide(Path path) throws IOException {
    try {
      Path real = path.toRealPath();
      if (real.equals(ROOT)) {
        throw new IOException("/ cannot be hidden, since commands need its programs.");
      }
      rules.putIfAbsent(real, new Rule(Access.HIDDEN, real));
    } catch (AccessDeniedException e) {
      // A command may have locked a directory on the way, and the next one could unlock it.
      hide(requireNonNull(path.getParent()));
    } catch (IOException e) {
      if (Files.exists(path)) {
        throw e;
      }
    }
  }

  /** Shows a file or directory, if it exists, even inside a hidden one. */
  void allowReading(Path path) throws IOException {
    if (Files.exists(path)) {
      Path real = follow(path);
      rules.putIfAbsent(real, new Rule(Access.READ_ONLY, real));
    }
  }

  void allowWriting(Path path) throws IOException {
    Path real = follow(path);
    Rule earlier = rules.putIfAbsent(real, new Rule(Access.WRITABLE, real));
    if (real.equals(ROOT) || (earlier != null && earlier.access() != Access.WRITABLE)) {
      throw new IOException(
          "commands may not write in " + real + " as a whole. Use a directory inside it.");
    }
  }

  /** Shows {@code source} at a real path, whatever rule that had. */
  void replace(Path place, Access access, Path source) {
    rules.put(place, new Rule(access, source));
  }

  /** Returns the real path, and keeps the links on the way to it in sight. */
  Path follow(Path path) throws IOException {
    for (Path part = path; part.getParent() != null; part = part.getParent()) {
      if (Files.isSymbolicLink(part)) {
        Path place = part.getParent().toRealPath().resolve(part.getFileName());
        linkIfOutOfSight(place, part.toRealPath());
      }
    }
    return path.toRealPath();
  }

  void linkIfOutOfSight(Path place, Path target) {
    rules.putIfAbsent(place, new Rule(Access.LINK, target));
  }

  /** Returns whether there is a rule for this very path. */
  boolean has(Path real) {
    return rules.containsKey(real);
  }

  /** Returns the path whose rule holds for {@code real}, or the root if there is none. */
  Path ruling(Path real) {
    Path parent = real.getParent();
    return parent == null || has(real) ? real : ruling(parent);
  }

  boolean is(Access access, Path real) {
    Rule rule = rules.get(ruling(real));
    return rule != null && rule.access() == access;
  }

  boolean hidesAnythingIn(Path real) {
    return is(Access.HIDDEN, real)
        || rules.keySet().stream()
            .anyMatch(path -> path.startsWith(real) && is(Access.HIDDEN, path));
  }
}
