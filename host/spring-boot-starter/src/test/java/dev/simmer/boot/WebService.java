package dev.simmer.boot;

import static org.springframework.core.env.StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME;

import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;

/** Starts an application with its web server, on a free loopback port. */
final class WebService {
  private WebService() {}

  static ConfigurableApplicationContext start(Class<?> beans, Object store, String... more) {
    SpringApplication application = new SpringApplication(beans);
    StandardEnvironment environment = new StandardEnvironment();
    // The build's own properties, such as simmer.soak, would be refused as unknown settings.
    environment.getPropertySources().remove(SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
    application.setEnvironment(environment);
    Stream<String> always =
        Stream.of(
            "--server.port=0",
            "--server.address=127.0.0.1",
            "--spring.main.banner-mode=off",
            "--spring.ai.model.chat=none",
            "--simmer.store.url=" + store);
    return application.run(Stream.concat(always, Stream.of(more)).toArray(String[]::new));
  }
}
