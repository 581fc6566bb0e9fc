package dev.simmer.store;

import static dev.simmer.store.contract.Samples.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real PgBouncer on loopback, which pools by transaction and uses its connections in turn. */
final class PgBouncer implements AutoCloseable {
  private static final Path PROGRAM = Path.of("/usr/sbin/pgbouncer");

  private final int port = Programs.freePort();
  private final Process process;

  PgBouncer(PostgresServer server, String schema, Path directory) throws IOException {
    assumeTrue(
        Files.isExecutable(PROGRAM) || "true".equals(System.getenv("CI")),
        "PgBouncer is not installed");
    Path settings =
        Files.writeString(
            directory.resolve("pgbouncer.ini"),
            """
            [databases]
            postgres = host=127.0.0.1 port=%d user=admin password=%s connect_query='SET search_path = %s'
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            server_round_robin = 1
            ignore_startup_parameters = extra_float_digits
            %s
            """
                .formatted(
                    server.port(),
                    PostgresServer.PASSWORD,
                    schema,
                    port,
                    // PgBouncer refuses to run as root.
                    Programs.AS_ROOT ? "user = postgres" : ""));
    Path log = directory.resolve("pgbouncer.log");
    process =
        new ProcessBuilder(PROGRAM.toString(), settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await().until(() -> !process.isAlive() || Files.readString(log).contains("process up"));
    assertThat(log).content().contains("process up");
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:%d/postgres?user=admin".formatted(port);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
