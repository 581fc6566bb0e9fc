package dev.simmer.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real PostgreSQL server on loopback, which the tests own and so may stop. One per JVM. */
final class PostgresServer {
  static final String PASSWORD = Refusals.SECRET + "-admin";

  private static PostgresServer shared;

  private final Path programs;
  private final Path home = Files.createTempDirectory("simmer-postgres");
  private final int port;
  private boolean running;

  private PostgresServer(Path programs) throws IOException {
    // The PATH may have links to only some of the programs.
    this.programs = programs.resolve("postgres").toRealPath().getParent();
    port = Programs.freePort();
    Path passwordFile = Files.writeString(home.resolve("password"), PASSWORD);
    if (Programs.AS_ROOT) {
      Programs.run(home, List.of("chown", "-R", "postgres", home.toString()));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    run("initdb", "-N", "--no-locale", "-EUTF8", "-Uadmin", "-Amd5", "--pwfile=" + passwordFile);
  }

  /** Returns the running server. With none installed it skips the test, or in CI fails it. */
  static synchronized PostgresServer require() throws IOException {
    assumeTrue(
        System.getenv("SIMMER_TEST_POSTGRES") != null
            || Boolean.getBoolean("simmer.soak")
            || "true".equals(System.getenv("CI")),
        "for PostgreSQL, run .ci/postgres mvn verify");
    if (shared == null) {
      shared = new PostgresServer(findPrograms().orElseGet(PostgresServer::skip));
    }
    shared.start();
    return shared;
  }

  String url() {
    return url("admin", PASSWORD);
  }

  String url(String user, String password) {
    return "jdbc:postgresql://127.0.0.1:%d/postgres?user=%s&password=%s"
        .formatted(port, user, password);
  }

  void start() throws IOException {
    if (!running) {
      String options = "-h 127.0.0.1 -p " + port + " -k '' -c fsync=off";
      run("pg_ctl", "start", "-w", "-t", "120", "-l", home + "/log", "-o", options);
      running = true;
    }
  }

  /** Stops the server as a crash would, with no checkpoint. */
  void crash() throws IOException {
    if (running) {
      run("pg_ctl", "stop", "-w", "-t", "120", "-m", "immediate");
      running = false;
    }
  }

  /** Copies the server's data as it is now, like a standby that gets nothing after this. */
  Path copy() throws IOException {
    Path copy = home.resolve("standby");
    String source = "postgresql://admin:%s@127.0.0.1:%d".formatted(PASSWORD, port);
    runOn(copy, "pg_basebackup", "--no-sync", "--checkpoint=fast", "-d", source);
    return copy;
  }

  /** Crashes the server, and promotes a copy in its place. */
  void failOverTo(Path copy) throws IOException {
    crash();
    MoreFiles.deleteRecursively(home.resolve("data"), RecursiveDeleteOption.ALLOW_INSECURE);
    Files.createFile(Files.move(copy, home.resolve("data")).resolve("standby.signal"));
    start();
    run("pg_ctl", "promote", "-w", "-t", "120");
  }

  int port() {
    return port;
  }

  private void remove() {
    try {
      crash();
      MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void run(String program, String... arguments) throws IOException {
    runOn(home.resolve("data"), program, arguments);
  }

  private void runOn(Path data, String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (Programs.AS_ROOT) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("runuser", "-u", "postgres", "--"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "-D", data.toString()));
    command.addAll(List.of(arguments));
    Programs.run(home, command);
  }

  private static Optional<Path> findPrograms() {
    File[] debian = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Splitter.on(File.pathSeparator).splitToStream(System.getenv("PATH")).map(Path::of),
            Stream.of(debian == null ? new File[0] : debian).map(it -> it.toPath().resolve("bin")))
        .filter(directory -> Files.isExecutable(directory.resolve("postgres")))
        .findFirst();
  }

  private static Path skip() {
    String reason = "no PostgreSQL server is installed (.ci/postgres installs Debian's)";
    assertThat(System.getenv("CI"))
        .as("CI must not skip tests, but " + reason)
        .isNotEqualTo("true");
    return abort(reason);
  }
}
