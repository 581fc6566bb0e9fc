package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Host;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class MaskedStreamTest {
  @Test
  void whatAPluginPrintsIsMaskedHoweverItPrints() {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream stream = new MaskedStream(new PrintStream(log, true, UTF_8));

    try (Host host = Host.builder().plugin(registry -> registry.maskSecret("hunter2")).build()) {
      stream.println("x".repeat(8190) + "hunter2");
      stream.printf("%s%n", "hunter2");
      stream.writeBytes("größe hunter2".getBytes(UTF_8));
    }

    assertThat(log.toString(UTF_8)).endsWith("x[masked]\n[masked]\ngröße [masked]");
  }
}
