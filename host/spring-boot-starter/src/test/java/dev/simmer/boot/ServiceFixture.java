package dev.simmer.boot;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Starts instances that share a SQLite file, an {@link EchoModel} and {@link Builds}. */
@Timeout(120)
abstract class ServiceFixture {
  static final String ALICES_SESSION = "chat-f1f0311ae257639d2bc2c5763b3549b8";

  @TempDir Path directory;
  final EchoModel model = new EchoModel();
  final Builds builds = new Builds();
  private final List<TestService> started = new ArrayList<>();

  @AfterEach
  void stopAll() {
    started.forEach(TestService::close);
  }

  Object store() {
    return directory.resolve("store.db");
  }

  TestService start(String... properties) {
    return start(context -> {}, properties);
  }

  TestService start(Consumer<AnnotationConfigApplicationContext> beans, String... properties) {
    TestService service =
        new TestService(
            store(),
            context -> {
              context.registerBean(EchoModel.class, () -> model);
              context.registerBean(Builds.class, () -> builds);
              beans.accept(context);
            },
            Stream.concat(Stream.of("simmer.chat.drain-timeout=0"), Stream.of(properties))
                .toArray(String[]::new));
    started.add(service);
    return service;
  }
}
