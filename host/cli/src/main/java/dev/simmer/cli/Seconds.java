package dev.simmer.cli;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a positive number of seconds, to the millisecond, and writes one briefly. */
final class Seconds implements ITypeConverter<Duration> {
  static String brief(long seconds) {
    if (seconds < 60) {
      return seconds + "s";
    }
    return seconds < 3600
        ? "%dm%02ds".formatted(seconds / 60, seconds % 60)
        : "%dh%02dm".formatted(seconds / 3600, seconds / 60 % 60);
  }

  @Override
  public Duration convert(String text) {
    // Check the form first, because parseDouble would read 5d as five and would accept NaN.
    if (text.strip().matches("\\d{1,9}(\\.\\d*)?|\\.\\d+")) {
      long millis = Math.round(Double.parseDouble(text) * 1000);
      if (millis > 0) {
        return Duration.ofMillis(millis);
      }
    }
    throw new TypeConversionException("'" + text + "' is not a positive number of seconds");
  }
}
