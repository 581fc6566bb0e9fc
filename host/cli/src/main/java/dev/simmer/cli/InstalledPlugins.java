package dev.simmer.cli;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import dev.simmer.host.Host;
import dev.simmer.host.config.PluginStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user's folder of plugins, which every command reads. Each file is named for its plugin's id.
 */
final class InstalledPlugins {
  private static final List<String> EXTENSIONS = List.of("jar", "zip");

  private final Console console;
  private final SessionOptions options;
  private final Path folder;

  InstalledPlugins(Console console, SessionOptions options) {
    this.console = console;
    this.options = options;
    folder = Installation.installedPlugins(console).normalize();
  }

  /** Installs a plugin in place of any with its id, once it has loaded beside all the others. */
  PluginStatus install(Path given) throws IOException {
    Path file = given.toAbsolutePath().normalize();
    String extension = Ascii.toLowerCase(MoreFiles.getFileExtension(file));
    if (!Files.isRegularFile(file) || !EXTENSIONS.contains(extension)) {
      throw new UsageException(
          given + (Files.exists(file) ? " is not a jar or a zip." : " does not exist."));
    }
    List<Path> files = files();
    files.add(file);
    List<PluginStatus> together = load(files);
    List<Path> replaced = filesOf(statusOf(file, together).id(), together);
    files.removeIf(each -> replaced.contains(each) && !each.equals(file));
    PluginStatus plugin = statusOf(file, replaced.isEmpty() ? together : load(files));
    if (!plugin.loaded()) {
      throw new UsageException(given + " was not installed: " + plugin.problem().orElseThrow());
    }
    Path target = fileFor(plugin.id(), extension);
    // A server that starts meanwhile skips the draft, whose name is hidden.
    Path draft = Files.createTempFile(Files.createDirectories(folder), ".draft", null);
    try {
      Files.copy(file, draft, StandardCopyOption.REPLACE_EXISTING);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    delete(replaced.stream().filter(old -> !old.equals(target)).toList());
    return plugin;
  }

  /**
   * Loads nothing if the file has the usual name, since a broken plugin can keep a host from
   * starting.
   */
  void remove(String id) throws IOException {
    List<Path> found =
        EXTENSIONS.stream().map(extension -> fileFor(id, extension)).filter(Files::exists).toList();
    if (found.isEmpty()) {
      found = filesOf(id, load(files()));
    }
    if (found.isEmpty()) {
      throw new UsageException(
          "There is no plugin " + id + " in " + folder + ". simmer plugins lists them.");
    }
    delete(found);
  }

  private Path fileFor(String id, String extension) {
    return folder.resolve(id.replaceAll("[^\\w.-]|^\\.", "_") + "." + extension);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      return new ArrayList<>(
          files
              .filter(
                  file -> EXTENSIONS.contains(Ascii.toLowerCase(MoreFiles.getFileExtension(file))))
              .sorted()
              .toList());
    }
  }

  private List<Path> filesOf(String id, List<PluginStatus> plugins) {
    return plugins.stream()
        .filter(plugin -> plugin.id().equalsIgnoreCase(id))
        .map(plugin -> Path.of(plugin.source()))
        .filter(file -> folder.equals(file.getParent()) && Files.isRegularFile(file))
        .toList();
  }

  private List<PluginStatus> load(List<Path> files) {
    try (Host host = options.host(console, files, List.of()).build()) {
      return host.plugins();
    }
  }

  private static PluginStatus statusOf(Path file, List<PluginStatus> plugins) {
    return plugins.stream()
        .filter(plugin -> plugin.source().equals(file.toString()))
        .findFirst()
        .orElseThrow();
  }

  private static void delete(List<Path> files) throws IOException {
    for (Path file : files) {
      Files.delete(file);
    }
  }
}
