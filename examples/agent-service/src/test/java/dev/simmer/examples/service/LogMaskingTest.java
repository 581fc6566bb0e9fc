package dev.simmer.examples.service;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.read.ListAppender;
import dev.simmer.boot.internal.MaskingLogFilter;
import dev.simmer.host.Host;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The starter's filter is tested here, because the starter's own tests run without Logback. */
class LogMaskingTest {
  @Test
  void aPluginsSecretIsMaskedInMessagesArgumentsAndExceptions() {
    LoggerContext logback = new LoggerContext();
    logback.setMDCAdapter(new LogbackMDCAdapter());
    ListAppender<ILoggingEvent> written = new ListAppender<>();
    written.start();
    Logger log = logback.getLogger("ci");
    log.addAppender(written);

    try (MaskingLogFilter filter = new MaskingLogFilter(logback);
        Host host = Host.builder().plugin(registry -> registry.maskSecret("hunter2")).build()) {
      log.info("Using {}", "hunter2");
      log.atWarn().log("Fluently {}", "hunter2");
      log.error("No login for {}", "ada", new IOException("401 for hunter2"));
      log.warn("Plain {}", 7);
    }

    assertThat(written.list).allMatch(event -> event.getThrowableProxy() == null);
    assertThat(written.list)
        .map(ILoggingEvent::getFormattedMessage)
        .satisfiesExactly(
            text -> assertThat(text).isEqualTo("Using [masked]"),
            text -> assertThat(text).isEqualTo("Fluently [masked]"),
            text -> assertThat(text).contains("No login for ada", "IOException: 401 for [masked]"),
            text -> assertThat(text).isEqualTo("Plain 7"));
  }
}
