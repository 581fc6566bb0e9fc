package dev.simmer.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.host.Host;
import dev.simmer.sdk.Param;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Has a second processor set up what a starting server will need. Nothing uses the results. */
@SuppressWarnings("UnusedVariable") // Each line is there for the classes that it sets up.
final class Preload {
  private record Sample(@Param("A text.") @Nullable String text) {}

  private Preload() {}

  /** Sets up what is slow, in the order in which the first reply needs it. */
  static void forFirstReply() {
    start(
        () -> {
          String resource = Host.version();
          RecordComponent argument = Sample.class.getRecordComponents()[0];
          Object[] annotationProxies = argument.getAnnotations();
          Object[] typeAnnotationProxies = argument.getAnnotatedType().getAnnotations();
          JsonFactory schemaWriter = new JsonFactory();
          UUID secureRandom = UUID.randomUUID();
          BigDecimal tables = BigDecimal.TEN;
        });
  }

  /** Sets up what the second reply needs once the first is out, which it would otherwise slow. */
  static OutputStream jacksonAfterReply(OutputStream replies) {
    AtomicBoolean started = new AtomicBoolean();
    return new FilterOutputStream(replies) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void flush() throws IOException {
        out.flush();
        if (!started.getAndSet(true)) {
          jackson();
        }
      }
    };
  }

  private static void jackson() {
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
