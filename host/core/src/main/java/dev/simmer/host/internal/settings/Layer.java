package dev.simmer.host.internal.settings;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One source of settings, as it was written. */
record Layer(List<Setting> entries, Kind kind) {
  enum Kind {
    /** The user's file, which every command reads, whichever plugins it loads. */
    USER_FILE,
    /** The environment, where a name has no dots and every value is text. */
    VARIABLES,
    /** A flag, or a value that the embedding program has set. */
    CODE,
    OTHER
  }

  private static final String PREFIX = "SIMMER_";

  /** Reads every layer of a configuration, the weakest first. */
  static List<Layer> readAll(Configuration configuration) {
    List<Layer> layers = new ArrayList<>();
    configuration
        .userFile()
        .filter(Files::exists)
        .ifPresent(file -> layers.add(ofFile(file, Kind.USER_FILE)));
    configuration.files().forEach(file -> layers.add(ofFile(file, Kind.OTHER)));
    layers.add(ofEnvironment(configuration.environment()));
    configuration
        .overrides()
        .forEach(setting -> layers.add(new Layer(List.of(setting), Kind.CODE)));
    layers.add(ofManagedFile(configuration.managedFile()));
    return layers;
  }

  private static Layer ofFile(Path file, Kind kind) {
    return new Layer(SettingsFile.read(file).orElse(List.of()), kind);
  }

  // The administrator's rules must never stop applying unnoticed. So the file counts as absent only
  // if it certainly is, not if its folder cannot be entered or it is a broken link. An empty file
  // is an error, as it may be a write that was cut short.
  private static Layer ofManagedFile(Path file) {
    if (Files.notExists(file, NOFOLLOW_LINKS)) {
      return new Layer(List.of(), Kind.OTHER);
    }
    Optional<List<Setting>> entries = SettingsFile.read(file);
    if (entries.isEmpty()) {
      throw new ConfigurationException(
          file + ": the managed file is empty; write {} if it is to set nothing");
    }
    return new Layer(entries.get(), Kind.OTHER);
  }

  private static Layer ofEnvironment(Map<String, String> environment) {
    List<Setting> entries = new ArrayList<>();
    new TreeMap<>(environment)
        .forEach(
            (name, value) -> {
              if (name.startsWith(PREFIX) && !value.isBlank()) {
                entries.add(Setting.of(name.substring(PREFIX.length()), value, name));
              }
            });
    return new Layer(entries, Kind.VARIABLES);
  }

  /** Returns the usual spelling of a key's variable, such as {@code SIMMER_GUARD_MASK_ENV}. */
  static String variableFor(String key) {
    return PREFIX + key.replaceAll("[.-]|(?<=[a-z0-9])(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }

  boolean variables() {
    return kind == Kind.VARIABLES;
  }

  /** Returns the entries that spell this key in any way. */
  List<Setting> find(String key) {
    String wanted = Names.fold(variables() ? key.replace(".", "") : key);
    return entries.stream().filter(entry -> Names.fold(entry.key()).equals(wanted)).toList();
  }

  /** Returns an entry that gives a value to some key in this section. */
  Optional<Setting> anyIn(String section) {
    String prefix = Names.fold(section) + (variables() ? "" : ".");
    return entries.stream()
        .filter(entry -> entry.value() != null && Names.fold(entry.key()).startsWith(prefix))
        .findFirst();
  }
}
