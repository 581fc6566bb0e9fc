package dev.simmer.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.host.Host;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Has a second processor set up the slow parts of the JDK and of Jackson, in the order in which a
 * starting server will need them. Nothing depends on its results.
 */
final class Preload extends Thread {
  private record Sample(String text) {}

  Preload() {
    super("simmer-preload");
    setDaemon(true);
  }

  @Override
  @SuppressWarnings("UnusedVariable") // Each line is there for the classes that it sets up.
  public void run() {
    String resource = Host.version();
    Object[] annotationProxies = FunctionalInterface.class.getAnnotations();
    UUID secureRandom = UUID.randomUUID();
    BigDecimal tables = BigDecimal.TEN;
    Object json =
        new ObjectMapper().convertValue(Map.of("", List.of(1, new Sample(""))), Object.class);
  }
}
