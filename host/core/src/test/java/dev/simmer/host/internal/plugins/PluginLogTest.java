package dev.simmer.host.internal.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.CapturedLog;
import dev.simmer.host.Host;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What a plugin logs or throws reaches the log, but its secrets do not. */
class PluginLogTest extends PluginTestBase {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  @Test
  void whatAPluginLogsOrThrowsIsMaskedAndSaysWhere() throws Exception {
    PluginJar.of("ci", Careless.class).writeTo(outside.resolve("ci.jar"));
    configuration.set("ci.token", "hunter2");

    try (Host host =
        Host.builder().configuration(configuration.build()).pluginDirectory(outside).build()) {
      assertThat(host.newSession().open().call("build", Map.of()).await().isError()).isTrue();
    }

    assertThat(log.text())
        .doesNotContain("hunter2")
        .contains("Careless - Using [masked] {}", "token=[masked] Fluently")
        .contains("Caused by: java.io.IOException: 401 for [masked]")
        .containsPattern("Thrown with \\[masked]\\s+at .*Careless.*\\(PluginLogTest.java:\\d+\\)");
  }

  public static final class Careless implements ToolPlugin {
    private static final Logger LOG = LoggerFactory.getLogger(Careless.class);

    public record None() {}

    @Override
    public void register(Registry registry) {
      String token = registry.settings("ci").secret("token").orElseThrow();
      try (MDC.MDCCloseable context = MDC.putCloseable("plugin", "ci")) {
        LOG.warn("Using {} {}", token, "{}");
      }
      LOG.atError().addKeyValue("token", token).log("Fluently");
      LOG.warn("No login", new IllegalStateException(new IOException("401 for " + token)));
      registry.addTool(
          ToolSpec.of("build", "Builds.", None.class),
          (none, job) -> {
            throw new IllegalStateException("Thrown with " + token);
          });
    }
  }
}
