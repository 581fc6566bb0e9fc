package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A PostgreSQL primary and its asynchronous standby on loopback, for one failover. */
final class ReplicatedPostgres implements AutoCloseable {
  /** PostgreSQL refuses to run as root. */
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

  private final Path programs = Postgres.programs();
  private final Path home = Files.createTempDirectory("simmer-replicas");
  private final String password = UUID.randomUUID().toString();
  private final List<String> running = new ArrayList<>();
  private final int primaryPort;
  private final int standbyPort;

  ReplicatedPostgres() throws IOException {
    Files.writeString(home.resolve("password"), password);
    if (AS_ROOT) {
      execute(List.of("chown", "-R", "postgres", home.toString()));
    }
    run(
        "initdb",
        "primary",
        "-N",
        "--no-locale",
        "-EUTF8",
        "-Usimmer",
        "-Amd5",
        "--pwfile=password");
    primaryPort = start("primary");
    String source = "host=127.0.0.1 user=simmer port=" + primaryPort + " password=" + password;
    run("pg_basebackup", "standby", "-N", "-R", "-cfast", "-d", source);
    standbyPort = start("standby");
  }

  /** Returns a URL that leads to whichever server is the primary. */
  String url() {
    return urlOf("127.0.0.1:" + primaryPort + ",127.0.0.1:" + standbyPort)
        + "&targetServerType=primary";
  }

  /** Waits until the standby has all that the primary had confirmed, and lets it get no more. */
  void stopReplication() {
    String written =
        at(primaryPort).sql("SELECT pg_current_wal_lsn()").query(String.class).single();
    eventually().until(() -> standbySays("pg_last_wal_receive_lsn() >= '" + written + "'"));
    at(standbyPort).sql("ALTER SYSTEM SET primary_conninfo = ''").update();
    assertThat(standbySays("pg_reload_conf()")).isTrue();
    eventually().until(() -> standbySays("count(*) = 0 FROM pg_stat_wal_receiver"));
  }

  /** Crashes the primary and promotes the standby. Returns how many messages the standby lacks. */
  long failOver() throws IOException {
    long lost = messagesAt(primaryPort) - messagesAt(standbyPort);
    crash("primary");
    run("pg_ctl", "standby", "promote", "-w", "-t120");
    return lost;
  }

  @Override
  public void close() throws IOException {
    while (!running.isEmpty()) {
      crash(running.get(0));
    }
    MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private long messagesAt(int port) {
    return at(port).sql("SELECT count(*) FROM simmer_messages").query(Long.class).single();
  }

  private boolean standbySays(String condition) {
    return at(standbyPort).sql("SELECT " + condition).query(Boolean.class).single();
  }

  private JdbcClient at(int port) {
    return JdbcClient.create(new DriverManagerDataSource(urlOf("127.0.0.1:" + port)));
  }

  private String urlOf(String servers) {
    return "jdbc:postgresql://" + servers + "/postgres?user=simmer&password=" + password;
  }

  private int start(String server) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String options = "-h 127.0.0.1 -p " + port + " -k '' -c fsync=off";
    run("pg_ctl", server, "start", "-w", "-t120", "-l", server + ".log", "-o", options);
    running.add(server);
    return port;
  }

  private void crash(String server) throws IOException {
    running.remove(server);
    run("pg_ctl", server, "stop", "-w", "-t120", "-mimmediate");
  }

  private void run(String program, String server, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(AS_ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
    command.addAll(List.of(programs.resolve(program).toString(), "-D", server));
    command.addAll(List.of(arguments));
    execute(command);
  }

  private void execute(List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
  }
}
