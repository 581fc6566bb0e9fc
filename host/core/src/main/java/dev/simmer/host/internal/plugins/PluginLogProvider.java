package dev.simmer.host.internal.plugins;

import dev.simmer.host.internal.output.masking.MaskedLogger;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.MDC;
import org.slf4j.MarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * The SLF4J provider that plugins see. Its loggers mask secrets, and then write to the host's. The
 * {@link SharedApiLoader} binds it to a copy of {@code LoggerFactory} that only plugins use.
 */
public final class PluginLogProvider implements SLF4JServiceProvider {
  @Override
  public ILoggerFactory getLoggerFactory() {
    return MaskedLogger::of;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return MarkerFactory.getIMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return MDC.getMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}
}
