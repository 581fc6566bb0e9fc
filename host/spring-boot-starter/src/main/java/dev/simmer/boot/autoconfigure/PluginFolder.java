package dev.simmer.boot.autoconfigure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.env.Environment;

/** The folder of pf4j plugins. There is no default, because whoever can write there runs code. */
final class PluginFolder {
  static final String PROPERTY = "simmer.plugins.directory";

  private PluginFolder() {}

  static Optional<Path> in(Environment environment) {
    String name = environment.getProperty(PROPERTY, "").strip();
    if (name.isEmpty()) {
      return Optional.empty();
    }
    Path folder = Path.of(name).toAbsolutePath();
    if (!Files.isDirectory(folder)) {
      throw new InvalidConfigurationPropertyValueException(
          PROPERTY, name, folder + " is not a directory.");
    }
    return Optional.of(folder);
  }
}
