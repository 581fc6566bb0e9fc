package dev.simmer.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * The server that {@code SIMMER_TEST_POSTGRES} names, or else one that lasts as long as the JVM.
 */
final class Postgres implements AutoCloseable {
  private static String server = System.getenv("SIMMER_TEST_POSTGRES");

  private final String schema = "test_" + UUID.randomUUID().toString().replace("-", "");

  /** Creates a schema. With no server installed it skips the test, or in CI fails it. */
  Postgres() {
    execute("CREATE SCHEMA " + schema);
  }

  String url() {
    return server() + (server().contains("?") ? "&" : "?") + "currentSchema=" + schema;
  }

  @Override
  public void close() {
    execute("DROP SCHEMA " + schema + " CASCADE");
  }

  private static void execute(String sql) {
    JdbcClient.create(new DriverManagerDataSource(server())).sql(sql).update();
  }

  /** Returns the server's programs. If there are none it skips the test, or in CI fails it. */
  static Path programs() {
    assumeTrue(
        server != null || Boolean.getBoolean("simmer.soak") || "true".equals(System.getenv("CI")),
        "for PostgreSQL, run .ci/postgres mvn verify");
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    Optional<Path> found =
        Stream.of(versions == null ? new File[0] : versions)
            .map(version -> version.toPath().resolve("bin"))
            .filter(directory -> Files.exists(directory.resolve("initdb")))
            .findAny();
    assertThat(found.isPresent() || !"true".equals(System.getenv("CI")))
        .as("CI has PostgreSQL")
        .isTrue();
    return found.orElseGet(
        () -> abort("no PostgreSQL server is installed (.ci/postgres installs Debian's)"));
  }

  private static synchronized String server() {
    if (server == null) {
      var unused = programs();
      server = start();
    }
    return server;
  }

  /** The script stops its server when {@code cat} ends, which it does when this JVM has gone. */
  private static String start() {
    Path script = Path.of(System.getProperty("simmer.root"), ".ci", "postgres");
    try {
      Process process =
          new ProcessBuilder(script.toString(), "sh", "-c", "echo $SIMMER_TEST_POSTGRES; cat")
              .redirectErrorStream(true)
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
      String url = process.inputReader(UTF_8).readLine();
      assertThat(url).startsWith("jdbc:postgresql://127.0.0.1:");
      return url;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stop(Process script) {
    try {
      script.getOutputStream().close();
      script.onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
