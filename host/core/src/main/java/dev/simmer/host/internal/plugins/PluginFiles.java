package dev.simmer.host.internal.plugins;

import static dev.simmer.host.internal.plugins.Descriptors.attribute;
import static dev.simmer.host.internal.plugins.PluginSource.children;
import static dev.simmer.host.internal.plugins.PluginSource.hasExtension;
import static java.util.Objects.requireNonNull;
import static org.pf4j.ManifestPluginDescriptorFinder.PLUGIN_ID;
import static org.pf4j.ManifestPluginDescriptorFinder.PLUGIN_VERSION;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.simmer.host.internal.settings.FileProblem;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.pf4j.util.FileUtils;
import org.pf4j.util.Unzip;
import org.slf4j.LoggerFactory;

/**
 * A plugin's files, where its class loader is to read them.
 *
 * <p>An outside plugin is first copied to a private directory. So overwriting the original cannot
 * harm running jobs, and the bytes that are hashed are the bytes that run. A bundled jar or folder
 * is read in place, which costs nothing at start-up.
 *
 * @param location the jar, zip or folder, or the copy of it
 * @param manifest the plugin's descriptor, from its manifest or its {@code plugin.properties}
 * @param scratch the private directory, if one was needed
 */
record PluginFiles(
    PluginSource source,
    Path location,
    List<Path> classPath,
    Manifest manifest,
    @Nullable Path scratch) {
  static PluginFiles open(PluginSource source) throws IOException {
    boolean zip = hasExtension(source.path(), ".zip");
    if (source.bundled() && !zip) {
      return inspect(source, source.path(), source.path(), null);
    }
    Path scratch = Files.createTempDirectory("simmer-plugin-").toRealPath();
    try {
      Path copy = scratch.resolve(PluginSource.name(source.path()));
      copy(source.path(), copy);
      return inspect(source, copy, zip ? unzip(copy, scratch.resolve("files")) : copy, scratch);
    } catch (IOException | RuntimeException e) {
      delete(scratch);
      throw e;
    }
  }

  private static void copy(Path from, Path to) {
    try (Stream<Path> tree = Files.walk(from, FileVisitOption.FOLLOW_LINKS)) {
      for (Path path : tree.toList()) {
        Path target = to.resolve(from.relativize(path).toString());
        if (Files.isDirectory(path)) {
          Files.createDirectory(target);
        } else {
          Files.copy(path, target);
        }
      }
    } catch (IOException e) {
      throw notCopied(e);
    } catch (UncheckedIOException e) {
      throw notCopied(requireNonNull(e.getCause()));
    }
  }

  private static PluginProblem notCopied(IOException e) {
    return new PluginProblem("its files cannot be copied: " + FileProblem.describe(e), e);
  }

  private static Path unzip(Path zip, Path folder) throws IOException {
    try {
      // pf4j's Unzip takes a damaged zip for an empty or a shorter one, so check it first.
      new ZipFile(zip.toFile()).close();
      new Unzip(zip.toFile(), Files.createDirectory(folder).toFile()).extract();
    } catch (ZipException e) {
      throw new PluginProblem("it is not a valid zip: " + e.getMessage(), e);
    }
    List<Path> top = children(folder);
    return top.size() == 1 && PluginSource.isPluginFolder(top.get(0)) ? top.get(0) : folder;
  }

  private static PluginFiles inspect(
      PluginSource source, Path location, Path root, @Nullable Path scratch) throws IOException {
    List<Path> classPath = classPathOf(root);
    Optional<Described> found = findDescriptor(root, classPath);
    if (found.isEmpty()) {
      throw new PluginProblem(
          "it is not a plugin: it has no manifest with a Plugin-Id, and no plugin.properties with a"
              + " plugin.id");
    }
    // The plugin's own entry goes first, so that its extension index hides a library's.
    List<Path> ordered =
        Stream.concat(
                Stream.of(found.get().place()).filter(classPath::contains), classPath.stream())
            .distinct()
            .toList();
    return new PluginFiles(source, location, ordered, found.get().manifest(), scratch);
  }

  private record Described(Path place, Manifest manifest) {}

  private static Optional<Described> findDescriptor(Path root, List<Path> classPath)
      throws IOException {
    for (Path entry : namesakesFirst(classPath, PluginSource.name(root))) {
      Manifest manifest = Descriptors.manifestIn(entry);
      if (!attribute(manifest, PLUGIN_ID).isEmpty()) {
        return Optional.of(new Described(entry, manifest));
      }
    }
    for (Path place : Stream.concat(Stream.of(root), classPath.stream()).toList()) {
      Manifest manifest = Descriptors.propertiesIn(place);
      if (!attribute(manifest, PLUGIN_ID).isEmpty()) {
        return Optional.of(new Described(place, manifest));
      }
    }
    return Optional.empty();
  }

  /** A library's jar takes long to open, and a plugin's own is mostly named after its folder. */
  private static List<Path> namesakesFirst(List<Path> classPath, String folder) {
    Stream<Path> likely =
        classPath.stream()
            .filter(entry -> Files.isDirectory(entry) || PluginSource.name(entry).contains(folder));
    return Stream.concat(likely, classPath.stream()).distinct().toList();
  }

  private static List<Path> classPathOf(Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      return List.of(root);
    }
    List<Path> classPath = new ArrayList<>();
    if (Files.isDirectory(root.resolve("META-INF"))) {
      classPath.add(root);
    }
    if (Files.isDirectory(root.resolve("classes"))) {
      classPath.add(root.resolve("classes"));
    }
    for (Path folder : List.of(root, root.resolve("lib"))) {
      if (Files.isDirectory(folder)) {
        children(folder).stream()
            .filter(file -> hasExtension(file, ".jar"))
            .forEach(classPath::add);
      }
    }
    return classPath;
  }

  String id() {
    return attribute(manifest, PLUGIN_ID);
  }

  String version() {
    return attribute(manifest, PLUGIN_VERSION);
  }

  /** Only a bundled plugin can be, because any other is read from a private copy. */
  boolean isOnHostsClassPath() {
    List<String> hosts =
        List.of(System.getProperty("java.class.path", "").split(File.pathSeparator));
    return classPath.stream().map(Path::toString).allMatch(hosts::contains);
  }

  boolean reloadable() {
    return !attribute(manifest, "Simmer-Reloadable").equalsIgnoreCase("false");
  }

  /** Returns the SHA-256 of the jar or zip in lower-case hex; a folder has none. */
  Optional<String> sha256() throws IOException {
    return Files.isDirectory(location)
        ? Optional.empty()
        : Optional.of(MoreFiles.asByteSource(location).hash(Hashing.sha256()).toString());
  }

  /** Deletes the private copy, if there is one. */
  void discard() {
    if (scratch != null) {
      delete(scratch);
    }
  }

  private static void delete(Path scratch) {
    try {
      FileUtils.delete(scratch);
    } catch (IOException e) {
      LoggerFactory.getLogger(PluginFiles.class).warn("Could not delete {}", scratch, e);
    }
  }
}
