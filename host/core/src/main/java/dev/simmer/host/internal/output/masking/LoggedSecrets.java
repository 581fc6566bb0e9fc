package dev.simmer.host.internal.output.masking;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

/** The secrets of every plugin that is loaded in this JVM, whose hosts all write to one log. */
public final class LoggedSecrets {
  @GuardedBy("LoggedSecrets.class")
  private static final Multiset<String> VALUES = HashMultiset.create();

  @GuardedBy("LoggedSecrets.class")
  private static @Nullable Secrets compiled;

  private LoggedSecrets() {}

  public static synchronized void add(String value) {
    VALUES.add(value);
    compiled = null;
  }

  /** Undoes one {@link #add}. */
  public static synchronized void remove(String value) {
    VALUES.remove(value);
    compiled = null;
  }

  public static String mask(String text) {
    return current().mask(text);
  }

  private static synchronized Secrets current() {
    if (compiled == null) {
      compiled = Secrets.of(VALUES.elementSet());
    }
    return compiled;
  }
}
