package dev.simmer.boot.internal;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.simmer.host.config.LogMasking;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Marker;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;

/**
 * Replaces each of Logback's messages that shows a plugin's secret by a masked one. A plugin that
 * is a bean logs as the application does, so the host cannot do that for it.
 */
public final class MaskingLogFilter extends TurboFilter implements AutoCloseable {
  private final @Nullable LoggerContext logback;

  /** Starts to filter, unless the application logs through something else. */
  public MaskingLogFilter(ILoggerFactory loggers) {
    logback = loggers instanceof LoggerContext context ? context : null;
    if (logback != null) {
      start();
      logback.addTurboFilter(this);
    }
  }

  @Override
  public FilterReply decide(
      @Nullable Marker marker,
      Logger logger,
      Level level,
      @Nullable String format,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    if ((format == null && thrown == null) || !level.isGreaterOrEqual(logger.getEffectiveLevel())) {
      return FilterReply.NEUTRAL;
    }
    FormattingTuple message = MessageFormatter.arrayFormat(format, arguments);
    StringWriter text = new StringWriter().append(message.getMessage());
    Throwable cause = thrown == null ? message.getThrowable() : thrown;
    if (cause != null) {
      cause.printStackTrace(new PrintWriter(text.append(System.lineSeparator())));
    }
    String masked = LogMasking.mask(text.toString());
    if (masked.equals(text.toString())) {
      return FilterReply.NEUTRAL;
    }
    logger.log(marker, Logger.FQCN, Level.toLocationAwareLoggerInteger(level), masked, null, null);
    return FilterReply.DENY;
  }

  @Override
  public void close() {
    if (logback != null) {
      logback.getTurboFilterList().remove(this);
    }
  }
}
