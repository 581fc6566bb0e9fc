package dev.simmer.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.host.Host;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Has a second processor set up what a starting server will need. Nothing uses the results. */
@SuppressWarnings("UnusedVariable") // Each line is there for the classes that it sets up.
final class Preload {
  private record Sample(String text) {}

  private Preload() {}

  /** Sets up the slow parts of the JDK, in the order in which the first reply needs them. */
  static void jdk() {
    start(
        () -> {
          String resource = Host.version();
          Object[] annotationProxies = FunctionalInterface.class.getAnnotations();
          UUID secureRandom = UUID.randomUUID();
          BigDecimal tables = BigDecimal.TEN;
        });
  }

  /** Sets up what the second reply needs. Doing so any earlier would slow the first. */
  static void jackson() {
    start(
        () -> {
          Object json =
              new ObjectMapper().convertValue(Map.of("", List.of(1, new Sample(""))), Object.class);
        });
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(work, "simmer-preload");
    thread.setDaemon(true);
    thread.start();
  }
}
