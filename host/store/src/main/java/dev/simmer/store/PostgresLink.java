package dev.simmer.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Iterables;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * An advisory lock on a connection of its own, which also listens for hints.
 *
 * <p>A pooler may give a client another server connection for each transaction. So behind one, the
 * lock is held by a transaction that stays open and writes nothing, and the host does not listen.
 *
 * <p>The payload of a hint is the sender's id, a space, a letter for the hint's kind, and the
 * session's id.
 */
final class PostgresLink implements Link {
  private static final int HINTS_PER_STATEMENT = 500;
  private static final int LONGEST_ID = 1000;
  private static final ImmutableBiMap<Hint.Kind, Character> LETTERS =
      ImmutableBiMap.of(Hint.Kind.CHANGE, 'c', Hint.Kind.MAYBE_MAIL, 'm', Hint.Kind.MAIL, 'w');

  private final Postgres postgres;
  private final Database database;
  private final Reconnection reconnection;
  private final long hostId;
  private final String sender;
  private final String channel;
  private final boolean behindPooler;
  private @Nullable Connection connection;

  PostgresLink(Postgres postgres, Database database, Identity self, boolean behindPooler) {
    this.postgres = postgres;
    this.database = database;
    this.behindPooler = behindPooler;
    reconnection = new Reconnection(postgres);
    hostId = self.hostId();
    sender = hostId + " ";
    // All schemas of a database share its channels.
    UUID audience = UUID.nameUUIDFromBytes((self.storeId() + self.application()).getBytes(UTF_8));
    channel = "simmer_" + audience.toString().replace("-", "");
  }

  @Override
  public boolean keepLock() throws SQLException {
    if (connection != null) {
      return false;
    }
    // The lock is shared, because this host's previous connection may still hold it until the
    // server notices that it is dead.
    connection = database.borrow();
    execute(
        behindPooler
            ? """
            BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL idle_in_transaction_session_timeout = %s;
            SELECT pg_advisory_xact_lock_shared(%s)
            """
                .formatted(postgres.timeouts().silence().toMillis(), hostId)
            : "LISTEN %s; SELECT pg_advisory_lock_shared(%s)".formatted(channel, hostId));
    return true;
  }

  @Override
  public int beat(String statement, Object... values) throws SQLException {
    if (behindPooler) {
      execute("SELECT 1");
      return database.run(sql -> sql.execute(statement, values));
    }
    try {
      return sql().execute(statement, values);
    } catch (SQLException e) {
      if (reconnection.isDueAfter(e)) {
        giveBack(true);
      }
      throw e;
    }
  }

  @Override
  public boolean receivesHints() {
    return !behindPooler;
  }

  @Override
  public void send(Collection<Hint> hints) {
    // One payload that is too long would fail its whole batch.
    Iterable<Hint> fitting = Iterables.filter(hints, it -> it.sessionId().length() <= LONGEST_ID);
    for (List<Hint> batch : Iterables.partition(fitting, HINTS_PER_STATEMENT)) {
      publish(batch.stream().map(it -> sender + LETTERS.get(it.kind()) + it.sessionId()).toList());
    }
  }

  @Override
  public void sendMailAfterCommit(Sql sql, String sessionIds, List<String> values) {
    sql.afterCommit(
        "SELECT pg_notify(?, ? || session_id) FROM ("
            + sessionIds
            + ") mail WHERE length(session_id) <= ?",
        channel,
        sender + LETTERS.get(Hint.Kind.MAIL),
        values,
        LONGEST_ID);
  }

  @Override
  public List<Hint> receive(Duration patience) throws SQLException, InterruptedException {
    if (behindPooler || connection == null) {
      Thread.sleep(patience.toMillis());
      return List.of();
    }
    try {
      List<Hint> hints = new ArrayList<>();
      // The driver takes 0 to mean for ever, and our sockets take 1 to mean not at all.
      int millis = Math.toIntExact(Math.max(2, patience.toMillis()));
      for (PGNotification each : connection.unwrap(PGConnection.class).getNotifications(millis)) {
        String payload = Escapes.unescape(each.getParameter());
        int kind = payload.indexOf(' ') + 1;
        if (!payload.startsWith(sender) && kind < payload.length()) {
          hints.add(
              new Hint(
                  payload.substring(kind + 1),
                  LETTERS.inverse().getOrDefault(payload.charAt(kind), Hint.Kind.CHANGE)));
        }
      }
      return hints;
    } catch (SQLException e) {
      giveBack(true);
      throw e;
    }
  }

  @Override
  public void wakeReceiver() {
    publish(List.of(sender));
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        execute(
            behindPooler
                ? "ROLLBACK"
                : "UNLISTEN %s; SELECT pg_advisory_unlock_shared(%s)".formatted(channel, hostId));
        giveBack(false);
      }
    } catch (SQLException ignored) {
      // The connection has been dropped, and the lock with it.
    }
  }

  private void publish(List<String> payloads) {
    database.run(
        sql ->
            sql.execute(
                "SELECT pg_notify(?, payload) FROM unnest(ARRAY[%s]::text[]) AS payload"
                    .formatted(Sql.parameters(payloads)),
                channel,
                payloads));
  }

  /** Runs a statement about the lock. If it fails, the lock is in doubt, and so is dropped. */
  private void execute(String statement) throws SQLException {
    try {
      sql().execute(statement);
    } catch (SQLException e) {
      giveBack(true);
      throw e;
    }
  }

  private Sql sql() throws SQLException {
    if (connection == null) {
      throw new SQLException("the connection that held its lock has gone", "08003");
    }
    return postgres.sql(connection);
  }

  private void giveBack(boolean broken) {
    if (connection != null) {
      database.giveBack(connection, broken);
      connection = null;
    }
  }
}
