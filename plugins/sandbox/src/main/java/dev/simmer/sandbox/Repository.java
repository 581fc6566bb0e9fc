package dev.simmer.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.simmer.sandbox.Rules.Access;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Git repository in which a session works. A commit writes in Git's own directory, which is
 * outside the session's if that is a subfolder, a worktree or a submodule.
 *
 * <p>A command can write a {@code .git} file that points anywhere. So such a file is believed only
 * if the directory that it names points back, which no command can arrange for another repository.
 *
 * @param top the top of the working tree
 * @param gitDirectory what belongs to this working tree alone, such as its index
 * @param common what all working trees share: objects, references, hooks and config
 */
record Repository(Path top, Path gitDirectory, Path common) {
  private static final Pattern DOT_GIT_FILE = Pattern.compile("^gitdir: (.+)");
  private static final Pattern FIRST_LINE = Pattern.compile("^(.+)");
  private static final Pattern CORE_WORKTREE =
      Pattern.compile("(?m)^\\s*worktree = \"?([^\"\\r\\n]+)");
  private static final Pattern WORKTREE_CONFIG = Pattern.compile("(?i)(worktreeConfig)");
  private static final int MAX_BYTES = 1 << 16;

  /** Returns the repository whose working tree has this real path as its top. */
  static Optional<Repository> at(Path top) {
    Path dotGit = top.resolve(".git");
    if (Files.isDirectory(dotGit, NOFOLLOW_LINKS)) {
      return Optional.of(new Repository(top, dotGit, dotGit)).filter(Repository::hasObjects);
    }
    return pathIn(dotGit, DOT_GIT_FILE)
        .flatMap(Repository::linkedTo)
        .filter(repository -> repository.top.equals(top));
  }

  /** Returns the worktree or submodule that a directory of Git's names, if that names it too. */
  private static Optional<Repository> linkedTo(Path gitDirectory) {
    Path parent = gitDirectory.getParent();
    boolean worktree = parent != null && parent.endsWith("worktrees");
    Path common = worktree ? requireNonNull(requireNonNull(parent).getParent()) : gitDirectory;
    Optional<Path> top =
        worktree
            ? pathIn(gitDirectory.resolve("gitdir"), FIRST_LINE).map(Path::getParent)
            : pathIn(gitDirectory.resolve("config"), CORE_WORKTREE);
    return top.filter(
            path -> pathIn(path.resolve(".git"), DOT_GIT_FILE).equals(Optional.of(gitDirectory)))
        .map(path -> new Repository(path, gitDirectory, common))
        .filter(Repository::hasObjects);
  }

  /**
   * Lets the session commit.
   *
   * @param mayShow whether a path is one that the session may see and that no command controls. A
   *     command could swap any other for a link just before it is mounted.
   */
  void allowCommits(Rules rules, Predicate<Path> mayShow) throws IOException {
    List<Repository> linked = new ArrayList<>();
    collect(common.resolve("worktrees"), linked);
    collect(common.resolve("modules"), linked);
    // All of these are decided first, since the rules that follow change the answers.
    List<Repository> toProtect =
        linked.stream().filter(each -> each.equals(this) || mayShow.test(each.top)).toList();
    boolean showsCommon = mayShow.test(common);
    if (mayShow.test(top)) {
      rules.allowReading(top);
    }
    if (showsCommon && canProtectSettings(rules)) {
      // Only what exists can be made read-only.
      protect(Files.createDirectories(common.resolve("hooks")), rules);
      protect(common.resolve("config"), rules);
      protectWorktreeConfig(common, rules);
      for (Repository each : toProtect) {
        each.protectLinked(rules);
      }
      rules.allowWriting(common);
    } else if (showsCommon) {
      rules.allowReading(common);
    }
    for (Repository each : showsCommon ? linked : toProtect) {
      // Git would prune a worktree that has no .git in sight.
      rules.linkIfOutOfSight(each.top.resolve(".git"), Path.of("/dev/null"));
    }
  }

  private boolean canProtectSettings(Rules rules) {
    return Files.isWritable(common)
        && !rules.has(common)
        && !Files.isSymbolicLink(common.resolve("hooks"))
        && !Files.isSymbolicLink(common.resolve("config"));
  }

  /** A submodule has hooks and a config of its own, and a worktree says where to find them. */
  private void protectLinked(Rules rules) throws IOException {
    if (gitDirectory.equals(common)) {
      protect(gitDirectory, rules);
    } else {
      protect(gitDirectory.resolve("commondir"), rules);
      protect(gitDirectory.resolve("gitdir"), rules);
      protectWorktreeConfig(gitDirectory, rules);
    }
  }

  private void protectWorktreeConfig(Path directory, Rules rules) throws IOException {
    if (find(common.resolve("config"), WORKTREE_CONFIG).isPresent()) {
      Path file = directory.resolve("config.worktree");
      protect(Files.exists(file, NOFOLLOW_LINKS) ? file : Files.createFile(file), rules);
    }
  }

  private static void protect(Path path, Rules rules) {
    if (!Files.isSymbolicLink(path) && !rules.has(path)) {
      rules.replace(path, Access.READ_ONLY, path);
    }
  }

  /** Finds the linked repositories in a directory. A submodule's name may have several parts. */
  private static void collect(Path directory, List<Repository> found) throws IOException {
    if (Files.exists(directory.resolve("HEAD"))) {
      linkedTo(directory).ifPresent(found::add);
    } else if (Files.isDirectory(directory, NOFOLLOW_LINKS)) {
      for (Path entry : Globs.find(directory, "*")) {
        collect(entry, found);
      }
    }
  }

  private boolean hasObjects() {
    return Files.isRegularFile(common.resolve("HEAD"))
        && Files.isDirectory(common.resolve("objects"));
  }

  /** Returns the real path that a file names, relative to the file's own directory. */
  private static Optional<Path> pathIn(Path file, Pattern pattern) {
    Optional<String> text = find(file, pattern);
    try {
      return text.isEmpty()
          ? Optional.empty()
          : Optional.of(file.resolveSibling(text.get()).toRealPath());
    } catch (IOException | InvalidPathException leadsNowhere) {
      return Optional.empty();
    }
  }

  private static Optional<String> find(Path file, Pattern pattern) {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      Matcher match = pattern.matcher(new String(in.readNBytes(MAX_BYTES), UTF_8));
      return match.find() ? Optional.of(match.group(1)) : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
