package dev.simmer.host.internal.settings;

import com.google.common.base.Throwables;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.Setting;
import dev.simmer.host.internal.output.masking.Secrets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that plugins have asked to mask so far, to keep them out of listings and errors. */
public final class SecretValues {
  private final Set<String> values = new HashSet<>();
  private @Nullable Secrets compiled;

  public void add(String value) {
    values.add(value);
    // An error's message is made one line before it is masked.
    values.add(value.replaceAll("\\p{Cc}+", " "));
    compiled = null;
  }

  public String mask(String text) {
    if (compiled == null) {
      compiled = Secrets.of(values);
    }
    return compiled.mask(text);
  }

  /** Returns the error itself if neither it nor its causes show a secret, or else a masked copy. */
  public ConfigurationException mask(ConfigurationException error) {
    String trace = Throwables.getStackTraceAsString(error);
    return mask(trace).equals(trace)
        ? error
        : new ConfigurationException(mask(String.valueOf(error.getMessage())));
  }

  public Setting mask(Setting setting) {
    return values.isEmpty()
        ? setting
        : Setting.of(setting.key(), maskValue(setting.value()), setting.origin());
  }

  private @Nullable Object maskValue(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(this::maskValue).toList();
    }
    if (value instanceof String text) {
      return mask(text);
    }
    // A number is masked only whole, or a secret "1" would make a text of the limit 1024.
    return value instanceof Number && values.contains(value.toString())
        ? mask(value.toString())
        : value;
  }
}
