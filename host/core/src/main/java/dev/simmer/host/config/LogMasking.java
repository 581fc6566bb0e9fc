package dev.simmer.host.config;

import dev.simmer.host.internal.output.masking.LoggedSecrets;

/**
 * Masks the plugins' secrets in a program's own log. The host does so by itself for what a plugin
 * from a jar or zip logs through SLF4J. A plugin that is passed as an object logs as the program's
 * other classes do.
 *
 * @since 0.3.0
 */
public final class LogMasking {
  private LogMasking() {}

  /** Replaces each secret of a plugin that is loaded in this JVM by {@code [masked]}. */
  public static String mask(String text) {
    return LoggedSecrets.mask(text);
  }
}
