package dev.simmer.host.internal.settings;

import dev.simmer.sdk.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A section of the settings, as a plugin reads it. */
public final class SettingsSection implements Settings {
  private final Supplier<LayeredSettings> settings;
  private final String prefix;
  private final Consumer<String> masker;
  private final Consumer<String> hider;

  /** Creates a view for the host's own keys, whose secrets are masked in listings and errors. */
  public SettingsSection(Supplier<LayeredSettings> settings, String name) {
    this(settings, name, secret -> settings.get().secrets().add(secret), variable -> {});
  }

  /**
   * Creates a view for a plugin.
   *
   * @param settings throws once it is too late to declare a key
   * @param masker is given each value of a {@linkplain #secret secret}
   * @param hider is given the name of each variable that sets a secret
   */
  public SettingsSection(
      Supplier<LayeredSettings> settings,
      String name,
      Consumer<String> masker,
      Consumer<String> hider) {
    this.hider = hider;
    this.masker = masker;
    this.settings = settings;
    this.prefix = name + ".";
  }

  @Override
  public Optional<String> text(String key) {
    return settings.get().read(prefix + key, ValueType.text(), null);
  }

  @Override
  public Optional<String> secret(String key) {
    settings.get().textsInEveryLayer(prefix + key).forEach(masker);
    settings.get().variablesFor(prefix + key).forEach(hider);
    return text(key);
  }

  @Override
  public List<String> texts(String key) {
    return read(key, ValueType.text().inList(), List.of());
  }

  @Override
  public int integer(String key, int defaultValue, int minimum) {
    ValueType<Long> type = ValueType.whole(minimum, Integer.MAX_VALUE);
    return Math.toIntExact(read(key, type, (long) defaultValue));
  }

  @Override
  public boolean flag(String key, boolean defaultValue) {
    return read(key, ValueType.flag(), defaultValue);
  }

  @Override
  public <E extends Enum<E>> E choice(String key, E defaultValue) {
    Map<String, E> choices = new LinkedHashMap<>();
    for (E constant : defaultValue.getDeclaringClass().getEnumConstants()) {
      choices.put(spelling(constant), constant);
    }
    String chosen = read(key, ValueType.oneOf(choices.keySet()), spelling(defaultValue));
    return Objects.requireNonNull(choices.get(chosen));
  }

  private static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public RuntimeException invalid(String key, String problem) {
    return settings.get().invalid(prefix + key, problem);
  }

  private <T> T read(String key, ValueType<T> type, T defaultValue) {
    return settings.get().read(prefix + key, type, defaultValue).orElseThrow();
  }
}
