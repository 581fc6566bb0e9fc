package dev.simmer.store;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.store.contract.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** Somewhere for one test's store to be: a file, or a schema. Closes the stores opened in it. */
final class Place implements AutoCloseable {
  static final Duration HEARTBEAT = Duration.ofMillis(100);

  /** These tests break no connection, so a host needs no time to reconnect. */
  private static final Timeouts PATIENT = withSilence(Duration.ofMinutes(5));

  final String url;
  final String schema;
  final Path logs;
  private final List<JdbcStore> opened = new CopyOnWriteArrayList<>();

  private Place(String url, String schema, Path directory) {
    this.url = url;
    this.schema = schema;
    logs = directory.resolve("logs");
  }

  static Timeouts withSilence(Duration silence) {
    return new Timeouts(
        Duration.ofSeconds(60), Duration.ofSeconds(60), Duration.ZERO, silence, HEARTBEAT);
  }

  static List<String> pendingIds(InboxStore store) {
    return store.pending(Samples.SESSION, 100).stream().map(each -> each.event().id()).toList();
  }

  static Place sqlite(Path directory) {
    return new Place("jdbc:sqlite:" + directory.resolve("store.db"), "", directory);
  }

  /** On the server in {@code SIMMER_TEST_POSTGRES}, or else on the tests' own. */
  static Place postgres(Path directory) throws IOException, SQLException {
    String given = System.getenv().getOrDefault("SIMMER_TEST_POSTGRES", "");
    return postgres(given.isEmpty() ? PostgresServer.require().url() : given, directory);
  }

  static Place postgres(String server, Path directory) throws SQLException {
    String schema = "simmer_test_" + UUID.randomUUID().toString().replace("-", "");
    String url = server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema;
    Place place = new Place(url, schema, directory);
    place.execute("CREATE SCHEMA " + schema);
    return place;
  }

  static Place of(String database, Path directory) throws IOException, SQLException {
    return database.equals("sqlite") ? sqlite(directory) : postgres(directory);
  }

  JdbcStore open() {
    return open(options -> options);
  }

  JdbcStore open(UnaryOperator<JdbcStore.Builder> options) {
    return open(url, options);
  }

  JdbcStore open(String location, UnaryOperator<JdbcStore.Builder> options) {
    JdbcStore store =
        options.apply(JdbcStore.builder(location).logDirectory(logs).timeouts(PATIENT)).open();
    opened.add(store);
    return store;
  }

  /** Connects as some other program would. */
  Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  void execute(String script) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  List<String> strings(String query) throws SQLException {
    try (Connection connection = connect()) {
      return Sql.plain(connection).strings(query);
    }
  }

  /** Adds copies of the first job's row, each in a session of its own. */
  void copyJob(int copies) throws SQLException {
    List<String> columns = new ArrayList<>(columns("simmer_jobs"));
    columns.removeAll(List.of("seq", "session_id"));
    execute(
        """
        WITH RECURSIVE copy (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < %d)
        INSERT INTO simmer_jobs (session_id, %2$s)
        SELECT 'copy ' || n, %2$s FROM copy, (SELECT * FROM simmer_jobs ORDER BY seq LIMIT 1) job
        """
            .formatted(copies, String.join(", ", columns)));
  }

  List<String> columns(String table) throws SQLException {
    return strings(
        (schema.isEmpty()
                ? "SELECT name FROM pragma_table_info('%s')"
                : "SELECT attname FROM pg_attribute WHERE attrelid = '%s'::regclass AND attnum > 0")
            .formatted(table));
  }

  @Override
  public void close() throws SQLException {
    opened.forEach(JdbcStore::close);
    if (!schema.isEmpty()) {
      execute("DROP SCHEMA " + schema + " CASCADE");
    }
  }
}
