package dev.simmer.cli.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where and how an application started this server.
 *
 * @param directory the absolute path in which the application works
 * @param commandLine the application's program and arguments
 * @param system the root under which administrators keep their files
 */
public record Surroundings(
    Map<String, String> environment, Path directory, List<String> commandLine, Path system) {

  /** Returns the surroundings of this process, whose parent is the application. */
  public static Surroundings ofProcess(Map<String, String> environment) throws IOException {
    ProcessHandle parent = ProcessHandle.current().parent().orElse(ProcessHandle.current());
    List<String> words = new ArrayList<>(List.of(parent.info().command().orElse("")));
    Path listing = Path.of("/proc/" + parent.pid() + "/cmdline");
    if (Files.isReadable(listing)) {
      // On Linux the JDK gives no arguments past the first 4 KiB, and a prompt may be longer.
      String[] listed = new String(Files.readAllBytes(listing), UTF_8).split("\0", -1);
      words.addAll(List.of(listed).subList(1, Math.max(1, listed.length - 1)));
    } else {
      parent.info().arguments().map(List::of).ifPresent(words::addAll);
    }
    return new Surroundings(environment, Path.of("").toAbsolutePath(), words, Path.of("/"));
  }

  Path home() {
    return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
  }

  /** Returns the path that {@code variable} holds, or else {@code usual}. */
  Path pathIn(String variable, Path usual) {
    String given = environment.getOrDefault(variable, "");
    return given.isEmpty() ? usual : directory.resolve(given);
  }

  /** Resolves a path that may start with {@code ~} or {@code $HOME}. */
  Path resolve(Path base, String path) {
    String underHome = path.replaceFirst("^(~|\\$HOME|\\$\\{HOME})(/+|$)", "");
    return (underHome.equals(path) ? base : home()).resolve(underHome).normalize();
  }

  /** Returns where a call's command starts. */
  Path directoryOf(ToolCall call) {
    Path session = call.context().directory();
    return call.arguments().get("cwd") instanceof String cwd ? resolve(session, cwd) : session;
  }

  /** Returns an administrator's folder, as it is named on Linux and on macOS. */
  Stream<Path> systemFolders(String linux, String mac) {
    return Stream.of(
        system.resolve("etc").resolve(linux),
        system.resolve("Library/Application Support").resolve(mac));
  }

  /**
   * Returns the folders that may hold a project's settings, outermost first: the main checkout of a
   * worktree, and those from the repository's root down to {@link #directory}.
   */
  List<Path> projectFolders() throws IOException {
    List<Path> folders = new ArrayList<>();
    for (Path folder = directory; folder != null; folder = folder.getParent()) {
      folders.add(0, folder);
      Path git = folder.resolve(".git");
      if (Files.isRegularFile(git)) {
        String link = Files.readString(git).strip();
        folders.add(0, folder.resolve(link.replaceAll("^gitdir: |\\.git/worktrees/[^/]*$", "")));
      }
      if (Files.exists(git)) {
        return folders;
      }
    }
    return List.of(directory);
  }

  /** Returns the words that follow any of these options, up to the next option. */
  List<String> option(String... names) {
    List<String> values = new ArrayList<>();
    boolean named = false;
    for (String word : commandLine) {
      if (word.startsWith("-")) {
        String[] parts = word.split("=", 2);
        named = List.of(names).contains(parts[0]);
        if (named && parts.length == 2) {
          values.add(parts[1]);
        }
      } else if (named) {
        values.add(word);
      }
    }
    return values;
  }
}
