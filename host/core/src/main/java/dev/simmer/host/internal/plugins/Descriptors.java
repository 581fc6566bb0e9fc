package dev.simmer.host.internal.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads the two files in which pf4j lets a plugin describe itself, from a jar or a folder. */
final class Descriptors {
  static final String PROPERTIES = "plugin.properties";

  /** Each is the manifest's attribute of the same name, with a dot in place of the hyphen. */
  private static final List<String> KEYS =
      List.of(
          "plugin.id",
          "plugin.version",
          "plugin.class",
          "plugin.requires",
          "plugin.dependencies",
          "plugin.description",
          "plugin.provider",
          "plugin.license",
          "simmer.reloadable");

  private Descriptors() {}

  /** Returns the manifest, which is empty if there is none. */
  static Manifest manifestIn(Path place) throws IOException {
    byte[] bytes = read(place, JarFile.MANIFEST_NAME);
    return bytes == null ? new Manifest() : new Manifest(new ByteArrayInputStream(bytes));
  }

  /** Returns what {@code plugin.properties} says as a manifest, which is empty if there is none. */
  static Manifest propertiesIn(Path place) throws IOException {
    Manifest manifest = new Manifest();
    byte[] bytes = read(place, PROPERTIES);
    if (bytes != null) {
      Properties properties = new Properties();
      properties.load(new StringReader(new String(bytes, UTF_8).replaceFirst("^\uFEFF", "")));
      Attributes attributes = manifest.getMainAttributes();
      KEYS.stream()
          .filter(properties::containsKey)
          .forEach(
              key ->
                  attributes.putValue(key.replace('.', '-'), properties.getProperty(key).strip()));
    }
    return manifest;
  }

  /** Returns an attribute's value, or an empty string. */
  static String attribute(Manifest manifest, String name) {
    return Objects.requireNonNullElse(manifest.getMainAttributes().getValue(name), "").strip();
  }

  /** Returns a file of a jar or a folder, or null if there is none. */
  static byte @Nullable [] read(Path place, String name) throws IOException {
    if (Files.isDirectory(place)) {
      return Files.exists(place.resolve(name)) ? Files.readAllBytes(place.resolve(name)) : null;
    }
    try (JarFile jar = new JarFile(place.toFile(), false)) {
      ZipEntry entry = jar.getEntry(name);
      return entry == null ? null : jar.getInputStream(entry).readAllBytes();
    } catch (ZipException e) {
      throw new PluginProblem(
          PluginSource.name(place) + " is not a valid jar: " + e.getMessage(), e);
    }
  }
}
