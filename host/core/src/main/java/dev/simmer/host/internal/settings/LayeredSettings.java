package dev.simmer.host.internal.settings;

import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings from all of a configuration's sources, as they were at one load. No list of valid
 * keys exists: the host and the plugins declare a key by reading it. Once they have all read
 * theirs, any other key that the user set is a mistake.
 */
public final class LayeredSettings {
  private static final String DEFAULT = "default";
  private static final int LONGEST_QUOTED_VALUE = 160;

  private final List<Layer> layers;
  private final SortedMap<String, Setting> declared = new TreeMap<>();
  private final SecretValues secrets = new SecretValues();

  /** Reads the configuration's files. */
  public LayeredSettings(Configuration configuration) {
    layers = Layer.readAll(configuration);
  }

  public SecretValues secrets() {
    return secrets;
  }

  /** Returns the text that each layer gives to a key, whether or not a stronger layer wins. */
  List<String> textsInEveryLayer(String key) {
    return layers.stream()
        .flatMap(layer -> layer.find(key).stream())
        .map(Setting::value)
        .filter(String.class::isInstance)
        .map(String.class::cast)
        .toList();
  }

  /** Returns the names of the variables that set a key. */
  List<String> variablesFor(String key) {
    return layers.stream()
        .filter(Layer::variables)
        .flatMap(layer -> layer.find(key).stream())
        .map(Setting::origin)
        .toList();
  }

  /**
   * Declares a key and returns the value in the strongest layer that has it, where a JSON null
   * means the fallback. Weaker layers are checked too, so a flag cannot hide a mistake in a file.
   */
  <T> Optional<T> read(String key, ValueType<T> type, @Nullable T fallback) {
    Optional<T> value = Optional.empty();
    String origin = DEFAULT;
    for (Layer layer : layers) {
      Setting earlier = null;
      for (Setting entry : layer.find(key)) {
        Optional<T> parsed = parse(key, type, entry, layer.variables());
        if (earlier != null && !parsed.equals(value)) {
          throw conflict(key, type, earlier, entry);
        }
        earlier = entry;
        value = parsed;
        origin = entry.origin();
      }
    }
    value = value.isPresent() ? value : Optional.ofNullable(fallback);
    declared.put(key, Setting.of(key, value.orElse(null), origin));
    return value;
  }

  private <T> Optional<T> parse(String key, ValueType<T> type, Setting entry, boolean variable) {
    Object raw = entry.value();
    if (raw == null) {
      return Optional.empty();
    }
    Optional<T> value =
        type.parser().apply(variable && type.list() ? split(raw.toString(), entry.origin()) : raw);
    if (value.isEmpty()) {
      String given = type.freeText() ? kindOf(raw) : quote(entry);
      throw new ConfigurationException(
          entry.origin() + ": " + key + " must be " + type.expected() + ", not " + given);
    }
    return value;
  }

  private static List<?> split(String text, String variable) {
    return text.strip().startsWith("[")
        ? SettingsFile.list(text, variable)
        : Arrays.stream(text.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList();
  }

  private ConfigurationException conflict(
      String key, ValueType<?> type, Setting first, Setting second) {
    String where =
        first.origin().equals(second.origin())
            ? first.origin()
            : first.origin() + " and " + second.origin();
    String values = type.freeText() ? "different values" : quote(first) + " and " + quote(second);
    return new ConfigurationException(where + ": " + key + " is set twice, to " + values);
  }

  /** Says what is wrong with a value without showing it, since a plugin may be about to mask it. */
  private static String kindOf(Object raw) {
    if (raw instanceof List<?> items) {
      boolean texts = items.stream().allMatch(String.class::isInstance);
      return texts ? "a list" : "a list with an item that is not text";
    }
    if (raw instanceof String text) {
      return text.isBlank() ? "a blank text" : "one text with a comma in it";
    }
    return raw instanceof Number ? "a number" : raw.toString();
  }

  /** Masks first, as a secret that is escaped or cut short would not be recognised. */
  private String quote(Setting entry) {
    String json = secrets.mask(entry).json();
    return json.codePointCount(0, json.length()) <= LONGEST_QUOTED_VALUE
        ? json
        : json.substring(0, json.offsetByCodePoints(0, LONGEST_QUOTED_VALUE)) + "...";
  }

  /** Returns an error about a key that has been read, naming where its value came from. */
  ConfigurationException invalid(String key, String problem) {
    Setting setting = declared.get(key);
    String where =
        setting == null || setting.origin().equals(DEFAULT) ? "" : setting.origin() + ": ";
    return new ConfigurationException(where + key + " " + problem);
  }

  /** Returns whether any layer mentions this key. */
  boolean isSet(String key) {
    return layers.stream().anyMatch(layer -> !layer.find(key).isEmpty());
  }

  private boolean isSetInCode(String key) {
    return layers.stream()
        .anyMatch(layer -> layer.kind() == Layer.Kind.CODE && !layer.find(key).isEmpty());
  }

  /** Returns one of the values given to a section, in whichever layer, if it has any. */
  public Optional<Setting> anyIn(String section) {
    return layers.stream().flatMap(layer -> layer.anyIn(section).stream()).findFirst();
  }

  /** Returns the keys read so far. */
  public Set<String> keys() {
    return Set.copyOf(declared.keySet());
  }

  /** Forgets every key but these. A plugin that fails to load must not leave its keys declared. */
  public void retainKeys(Set<String> keys) {
    declared.keySet().retainAll(keys);
  }

  /** Returns each key read so far with its value and origin, sorted by key. */
  public List<Setting> describe() {
    return List.copyOf(declared.values());
  }

  /**
   * Looks for names that nobody has read.
   *
   * @param pluginKeys those of the keys that plugins have read
   * @return a warning for each section of the user's file that may be another plugin's
   * @throws ConfigurationException for any other unknown key, or a variable that nearly names one
   */
  public List<String> rejectUnknownKeys(Set<String> pluginKeys) {
    UnknownKeys unknown = new UnknownKeys(declared.keySet(), pluginKeys, this::isSetInCode);
    return layers.stream().flatMap(layer -> unknown.check(layer).stream()).distinct().toList();
  }
}
