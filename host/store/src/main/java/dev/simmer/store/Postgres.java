package dev.simmer.store;

import com.google.common.base.Splitter;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.internal.PromptSockets;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;

/**
 * A store in a PostgreSQL schema, shared by any number of machines. It changes no setting beyond a
 * transaction, because its connections may be a user's or a pooler's.
 */
final class Postgres implements Backend {
  /** The key of the advisory lock under which tables are changed: "simmer" in ASCII. */
  private static final long MIGRATION_LOCK = 0x73696d6d6572L;

  /** One for the host's lock, and the others for requests. */
  private static final int CONNECTIONS = 6;

  /** The state with which the server ends a connection that has sat in a transaction too long. */
  private static final String IDLE_IN_TRANSACTION = "25P03";

  /** The name of a WAL file starts with the timeline, in eight hexadecimal digits. */
  private static final String TIMELINE =
      "('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint";

  private final String name;
  private final Connections connections;
  private final Timeouts timeouts;
  private volatile Escapes escapes = Escapes.UNICODE;
  private volatile boolean behindPooler = true;
  private volatile boolean tellsTimeline;

  Postgres(String name, Connections connections, Timeouts timeouts) {
    this.name = name;
    this.connections = connections;
    this.timeouts = timeouts;
  }

  /**
   * Takes the options apart from the URL. The driver quotes its URL in errors and logs, and the
   * options may hold a password.
   */
  static Postgres at(String address, Properties options, Timeouts timeouts) {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "simmer");
    properties.setProperty("connectTimeout", Integer.toString(seconds(timeouts.request())));
    properties.setProperty("socketTimeout", Integer.toString(seconds(timeouts.answer())));
    properties.setProperty("logServerErrorDetail", "false");
    properties.setProperty("socketFactory", PromptSockets.class.getName());
    properties.putAll(options);
    Connections pool =
        new OwnConnections(() -> connect(address, properties), CONNECTIONS, timeouts.request());
    return new Postgres(address, pool, timeouts);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Database open(boolean mayCreate) {
    return new Database(this, connections);
  }

  @Override
  public void inspect(Sql sql) throws SQLException {
    record Facts(long process, String encoding, String searchPath, boolean firstSchemaExists) {}
    Facts facts =
        sql.query(
                """
                SELECT pg_backend_pid() AS process, current_setting('server_encoding') AS encoding,
                  current_setting('search_path') AS path,
                  to_regnamespace(nullif(split_part(current_setting('search_path'), ',', 1), ''))
                    = to_regnamespace(quote_ident(current_schema())) AS found
                """,
                row ->
                    new Facts(
                        row.number("process"),
                        row.text("encoding"),
                        row.text("path"),
                        row.flag("found")))
            .get(0);
    // PostgreSQL would pass on to the next schema, which may hold another store.
    String first = Splitter.on(',').splitToList(facts.searchPath()).get(0);
    if (!facts.firstSchemaExists() && !first.contains("$user")) {
      throw failure("does not exist: there is no schema " + first + " that this user may use");
    }
    // A pooler greets each client with a process id of its own making.
    behindPooler = facts.process() != sql.unwrap(PGConnection.class).getBackendPID();
    escapes = facts.encoding().equals("UTF8") ? Escapes.UNICODE : Escapes.ASCII;
    tellsTimeline = tellsTimeline(sql);
  }

  @Override
  public Sql sql(Connection connection) {
    return Sql.pipelining(connection, escapes, this::tune);
  }

  /**
   * A statement that has waited for a lock must see what the lock's holder committed, whatever the
   * server's default level is. The limit on idling frees the locks of a host that has frozen.
   */
  @Override
  public void begin(Sql sql, boolean flushed) throws SQLException {
    long patience = timeouts.request().toMillis();
    sql.executeLater("BEGIN ISOLATION LEVEL READ COMMITTED");
    sql.executeLater("SET LOCAL lock_timeout = " + patience);
    sql.executeLater("SET LOCAL idle_in_transaction_session_timeout = " + patience);
    if (!flushed) {
      sql.executeLater("SET LOCAL synchronous_commit = off");
    }
  }

  @Override
  public void commit(Sql sql) throws SQLException {
    sql.commit();
  }

  @Override
  public String now() {
    return "(extract(epoch FROM statement_timestamp()) * 1000)::bigint";
  }

  @Override
  public String serverStart() {
    return "(extract(epoch FROM pg_postmaster_start_time()) * 1000)::bigint";
  }

  @Override
  public String timeline() {
    return tellsTimeline ? TIMELINE : "1";
  }

  @Override
  public String forUpdate() {
    return "FOR UPDATE";
  }

  @Override
  public String translate(String definition) {
    return definition;
  }

  @Override
  public Set<String> tables(Sql sql) throws SQLException {
    return Set.copyOf(
        sql.strings("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"));
  }

  @Override
  public void beginMigration(Sql sql) throws SQLException {
    sql.liftTimeouts();
    sql.execute("SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0");
    sql.execute("SELECT pg_advisory_xact_lock(?)", MIGRATION_LOCK);
    sql.execute("SET LOCAL lock_timeout = " + timeouts.request().toMillis());
  }

  @Override
  public void scrub(Sql sql) {
    // The server's files are its own, and its autovacuum reuses the space.
  }

  @Override
  public void lockTable(Sql sql, String table) throws SQLException {
    sql.execute("LOCK " + table);
  }

  @Override
  public void copyRights(Sql sql, String from, Collection<String> to) throws SQLException {
    List<String> grants =
        sql.strings(
            """
            SELECT format('GRANT %s ON %s TO %s', privilege_type, ?::text,
              CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
            FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
            WHERE oid = ?::regclass
            """,
            String.join(", ", to), from);
    for (String grant : grants) {
      sql.execute(grant);
    }
  }

  @Override
  public Set<Long> locked(Sql sql, Collection<Long> hosts) throws SQLException {
    return Set.copyOf(
        sql.numbers(
            """
            SELECT classid::bigint << 32 | objid::bigint FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 1
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND (classid::bigint << 32 | objid::bigint) IN
            """
                + Sql.listOf(hosts)));
  }

  @Override
  public Link link(Database database, Identity self) throws SQLException {
    Link link = new PostgresLink(this, database, self, behindPooler);
    link.keepLock();
    return link;
  }

  @Override
  public Timeouts timeouts() {
    return timeouts;
  }

  @Override
  public List<Path> files() {
    return List.of();
  }

  @Override
  public Path defaultLogDirectory() {
    return PrivateFiles.stateDirectory(System.getenv()).resolve("logs");
  }

  @Override
  public boolean isDisconnection(SQLException failure) {
    return Stream.of("08", "57P", IDLE_IN_TRANSACTION).anyMatch(state(failure)::startsWith);
  }

  @Override
  public boolean isDeadlock(SQLException failure) {
    return state(failure).equals("40P01");
  }

  @Override
  public boolean isReadOnly(SQLException failure) {
    return state(failure).equals("25006");
  }

  @Override
  public String diagnose(SQLException failure) {
    if (failure instanceof SQLTimeoutException) {
      return "is not answering: " + failure.getMessage();
    }
    String problem =
        switch (state(failure)) {
          case "28000", "28P01", "08004" -> "refused the login";
          case "3D000", "3F000" -> "does not exist";
          case "25006" -> "is read-only";
          case "42501" -> "is read-only or closed to this user";
          case "55P03" -> "is locked by another program";
          case "57014" -> "is not answering";
          case Row.CORRUPT, "XX002", "42P01", "42703" -> "is corrupt";
          default -> isDisconnection(failure) ? "is unreachable" : "failed";
        };
    return problem + ": " + detail(failure);
  }

  /**
   * Returns the cause in words. For a mistyped host name or a timeout, the driver's own message
   * says only that the attempt failed.
   */
  private static String detail(SQLException failure) {
    if (failure.getCause() instanceof UnknownHostException) {
      return "its host name is unknown";
    }
    if (failure.getCause() instanceof SocketTimeoutException) {
      return "the connection timed out";
    }
    return String.valueOf(failure.getMessage());
  }

  private static String state(SQLException failure) {
    return Objects.requireNonNullElse(failure.getSQLState(), "");
  }

  private void tune(PreparedStatement statement) throws SQLException {
    // This is longer than the wait for a lock, whose error says more.
    statement.setQueryTimeout(seconds(timeouts.request().multipliedBy(3).dividedBy(2)));
    if (behindPooler) {
      // The next statement may go to a server connection on which this one was never prepared.
      statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    }
  }

  /** A standby cannot tell, and nor can a hosted variant that has no WAL files. */
  private boolean tellsTimeline(Sql sql) throws SQLException {
    try {
      return sql.exists("SELECT " + TIMELINE);
    } catch (SQLException e) {
      if (isDisconnection(e)) {
        throw e;
      }
      return false;
    }
  }

  private static Connection connect(String address, Properties properties) throws SQLException {
    Connection connection = new Driver().connect(address, properties);
    if (connection == null) {
      throw new StoreException(
          "The store " + address + " is not a URL that the PostgreSQL driver accepts.");
    }
    return connection;
  }

  private static int seconds(Duration duration) {
    return Math.toIntExact(Math.max(1, duration.toSeconds()));
  }
}
