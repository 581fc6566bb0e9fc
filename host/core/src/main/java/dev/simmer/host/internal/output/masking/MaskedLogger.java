package dev.simmer.host.internal.output.masking;

import com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.LoggingEventBuilder;

/** A logger for a plugin's messages and exceptions, which masks the {@link LoggedSecrets}. */
public final class MaskedLogger extends LegacyAbstractLogger {
  private static final long serialVersionUID = 1L;

  private final transient Logger target;

  private MaskedLogger(Logger target) {
    this.target = target;
    this.name = target.getName();
  }

  public static Logger of(Class<?> owner) {
    return of(owner.getName());
  }

  public static Logger of(String name) {
    return new MaskedLogger(LoggerFactory.getLogger(name));
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      @Nullable String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    String text = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
    String trace = thrown == null ? "" : Throwables.getStackTraceAsString(thrown);
    LoggingEventBuilder event = target.atLevel(level);
    if (marker != null) {
      event = event.addMarker(marker);
    }
    // An exception's message cannot be changed, so one that shows a secret goes on as text.
    if (LoggedSecrets.mask(trace).equals(trace)) {
      event.setCause(thrown).log("{}", LoggedSecrets.mask(text));
    } else {
      event.log("{}", LoggedSecrets.mask(text + System.lineSeparator() + trace.stripTrailing()));
    }
  }

  @Override
  protected @Nullable String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  public boolean isTraceEnabled() {
    return target.isTraceEnabled();
  }

  @Override
  public boolean isDebugEnabled() {
    return target.isDebugEnabled();
  }

  @Override
  public boolean isInfoEnabled() {
    return target.isInfoEnabled();
  }

  @Override
  public boolean isWarnEnabled() {
    return target.isWarnEnabled();
  }

  @Override
  public boolean isErrorEnabled() {
    return target.isErrorEnabled();
  }
}
