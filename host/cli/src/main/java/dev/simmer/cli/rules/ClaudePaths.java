package dev.simmer.cli.rules;

import static java.util.Objects.requireNonNull;

import dev.simmer.cli.internal.SettingsFile;
import dev.simmer.cli.rules.ClaudeRules.Permission;
import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What Claude Code's settings say about files: its rules for Read and Edit, and its sandbox. */
record ClaudePaths(Surroundings around, List<SettingsFile> files, List<Permission> permissions) {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s\\p{Cc};&|<>()`\"'=]+");
  private static final Pattern GLOB = Pattern.compile("[*?\\[]");

  List<Objection> objections(ToolCall call) throws IOException {
    List<Objection> found = new ArrayList<>();
    for (Permission rule : rulesFor("Read|Edit")) {
      // Simmer cannot tell whether a command changes a file that it names, or only reads it.
      Decision decision = rule.tool().equals("Read") ? rule.decision() : Decision.ASK;
      PathMatcher covered = matcher(rule);
      words(call)
          .filter(word -> covered.matches(around.resolve(around.directoryOf(call), word)))
          .findFirst()
          .ifPresent(
              word ->
                  found.add(
                      Objection.ofRule(decision, "Naming " + Rule.quote(word, call), rule.text())));
    }
    if (isSandboxed()) {
      Stream.concat(unreadable().stream(), unwritable().stream())
          .filter(ClaudePaths::isPattern)
          .forEach(pattern -> found.add(Objection.cannotApply("the sandbox's pattern " + pattern)));
    }
    return found;
  }

  Optional<Confinement> confinement() throws IOException {
    if (!isSandboxed()) {
      return Optional.empty();
    }
    return Optional.of(
        new Confinement(
            around.directory().resolve(".claude"),
            paths("/sandbox/filesystem/allowWrite").toList(),
            unwritable().stream().filter(path -> !isPattern(path)).toList(),
            unreadable().stream().filter(path -> !isPattern(path)).toList(),
            files.stream()
                .flatMap(
                    file ->
                        file
                            .content()
                            .at("/sandbox/credentials/envVars")
                            .findValuesAsText("name")
                            .stream())
                .toList(),
            false));
  }

  private boolean isSandboxed() {
    return SettingsFile.last(files, "/sandbox/enabled").asBoolean();
  }

  private List<Path> unreadable() throws IOException {
    List<Path> paths = new ArrayList<>(paths("/sandbox/filesystem/denyRead").toList());
    for (SettingsFile file : files) {
      for (String path : file.content().at("/sandbox/credentials/files").findValuesAsText("path")) {
        paths.add(sandboxPath(file, path));
      }
    }
    paths.addAll(denied("Read"));
    return expand(paths);
  }

  private List<Path> unwritable() throws IOException {
    List<Path> paths = new ArrayList<>(paths("/sandbox/filesystem/denyWrite").toList());
    // Claude Code would start a server that a command had added here.
    paths.add(around.directory().resolve(".mcp.json"));
    paths.addAll(denied("Edit"));
    return expand(paths);
  }

  /** Replaces each pattern for the files of one folder with those files. Other patterns stay. */
  private static List<Path> expand(List<Path> paths) throws IOException {
    List<Path> expanded = new ArrayList<>();
    for (Path path : paths) {
      Path folder = path.getParent();
      if (folder != null && isPattern(path) && !isPattern(folder)) {
        SettingsFile.list(folder, "").stream()
            .filter(glob(path.toString())::matches)
            .forEach(expanded::add);
      } else {
        expanded.add(path);
      }
    }
    return expanded;
  }

  private List<Path> denied(String tool) {
    return rulesFor(tool).stream()
        .filter(rule -> rule.decision() == Decision.DENY)
        .map(this::pathOf)
        .toList();
  }

  /** A rule without a path turns a tool off, and says nothing about what commands may touch. */
  private List<Permission> rulesFor(String tools) {
    return permissions.stream()
        .filter(rule -> rule.tool().matches(tools) && !rule.specifier().equals("*"))
        .toList();
  }

  /**
   * In a rule, one leading slash means the folder to which the settings belong, and two the root.
   */
  private Path pathOf(Permission rule) {
    String path = withoutContents(rule.specifier());
    return path.startsWith("/")
        ? around.resolve(baseOf(rule.file()), path.substring(1))
        : around.resolve(around.directory(), path);
  }

  /** As in a .gitignore, a bare name matches at any depth, and a folder covers what is in it. */
  private PathMatcher matcher(Permission rule) {
    String name = withoutContents(rule.specifier());
    String path = name.contains("/") || name.equals("~") ? pathOf(rule).toString() : "**/" + name;
    return glob(path.replace("/**/", "/{,**/}") + "{,/**}");
  }

  private Stream<Path> paths(String pointer) {
    return files.stream()
        .flatMap(file -> file.texts(pointer).stream().map(path -> sandboxPath(file, path)));
  }

  private Path sandboxPath(SettingsFile file, String path) {
    return around.resolve(baseOf(file.path()), withoutContents(path));
  }

  private Path baseOf(Path file) {
    Path folder = requireNonNull(file.getParent());
    boolean ofProject =
        folder.endsWith(".claude") && !folder.equals(around.home().resolve(".claude"));
    return ofProject ? requireNonNull(folder.getParent()) : folder;
  }

  private static Stream<String> words(ToolCall call) {
    return Stream.concat(call.commands().stream(), call.inputs().stream())
        .flatMap(BETWEEN_WORDS::splitAsStream)
        .filter(word -> !word.isEmpty());
  }

  private static String withoutContents(String path) {
    return path.replaceFirst("(?<=.)/(\\*\\*)?$", "");
  }

  private static boolean isPattern(Path path) {
    return GLOB.matcher(path.toString()).find();
  }

  private static PathMatcher glob(String pattern) {
    return FileSystems.getDefault().getPathMatcher("glob:" + pattern);
  }
}
