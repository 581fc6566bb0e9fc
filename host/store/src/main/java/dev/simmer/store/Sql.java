package dev.simmer.store;

import static java.util.Collections.singleton;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on a connection. Every text is bound, so it never becomes SQL. An {@link Instant}
 * is bound as milliseconds since 1970, an empty {@link Optional} as NULL, and a {@link Collection}
 * as one parameter for each item.
 */
final class Sql {
  private final Connection connection;
  private final Escapes escapes;
  private final Tuning tuning;
  private final boolean pipelines;

  /** The connection's own timeout, for as long as that is lifted. */
  private OptionalInt liftedTimeout = OptionalInt.empty();

  /** The statements that have not been sent yet. */
  private final List<Pending<?>> unsent = new ArrayList<>();

  private final List<Pending<?>> afterCommit = new ArrayList<>();

  /** Sets a statement's options before it runs. */
  interface Tuning {
    void apply(PreparedStatement statement) throws SQLException;
  }

  private Sql(Connection connection, Escapes escapes, Tuning tuning, boolean pipelines) {
    this.connection = connection;
    this.escapes = escapes;
    this.tuning = tuning;
    this.pipelines = pipelines;
  }

  /** Returns one that sends each statement by itself, as every driver can. */
  static Sql plain(Connection connection) {
    return new Sql(connection, Escapes.UNICODE, statement -> {}, false);
  }

  /** Returns one that sends several statements in one round trip, as PostgreSQL's driver can. */
  static Sql pipelining(Connection connection, Escapes escapes, Tuning tuning) {
    return new Sql(connection, escapes, tuning, true);
  }

  /**
   * Writes numbers as a list for {@code IN}. PostgreSQL then plans for these very values, whereas
   * for a parameter it may expect the commonest one, and read the whole table.
   */
  static String listOf(Collection<Long> numbers) {
    return numbers.stream().map(String::valueOf).collect(Collectors.joining(", ", "(", ")"));
  }

  /** Returns a parameter for each of the values, with commas between them. */
  static String parameters(Collection<?> values) {
    return String.join(", ", Collections.nCopies(values.size(), "?"));
  }

  /** Lets each statement take as long as it needs, until {@link #restoreTimeouts}. */
  void liftTimeouts() throws SQLException {
    liftedTimeout = OptionalInt.of(connection.getNetworkTimeout());
    connection.setNetworkTimeout(Runnable::run, 0);
  }

  void restoreTimeouts() throws SQLException {
    if (liftedTimeout.isPresent() && !connection.isClosed()) {
      connection.setNetworkTimeout(Runnable::run, liftedTimeout.getAsInt());
    }
  }

  /** Returns the driver's own connection. */
  <T> T unwrap(Class<T> type) throws SQLException {
    return connection.unwrap(type);
  }

  /** Runs a statement, and returns how many rows it changed. */
  int execute(String statement, @Nullable Object... values) throws SQLException {
    return await(later(statement, PreparedStatement::getUpdateCount, values));
  }

  <T> List<T> query(String statement, Row.Reader<T> reader, @Nullable Object... values)
      throws SQLException {
    return await(later(statement, prepared -> rows(prepared, reader), values));
  }

  /** Saves a round trip, by sending the statement with the next one whose result is awaited. */
  void executeLater(String statement, @Nullable Object... values) throws SQLException {
    var unused = later(statement, prepared -> true, values);
  }

  /** As {@link #executeLater}. The first row is there after {@link #await}, or after the commit. */
  <T> Supplier<Optional<T>> firstLater(
      String statement, Row.Reader<T> reader, @Nullable Object... values) throws SQLException {
    return later(statement, prepared -> rows(prepared, reader).stream().findFirst(), values);
  }

  /** Sends the statements that wait, and returns the result of one of them. */
  <T> T await(Supplier<T> result) throws SQLException {
    send();
    return result.get();
  }

  /** Has the statement run outside the transaction, but in the same round trip as its commit. */
  void afterCommit(String statement, @Nullable Object... values) {
    afterCommit.add(new Pending<>(statement, values, prepared -> true));
  }

  void commit() throws SQLException {
    executeLater("COMMIT");
    unsent.addAll(afterCommit);
    send();
  }

  void rollBack() throws SQLException {
    unsent.clear();
    execute("ROLLBACK");
  }

  <T> Optional<T> first(String statement, Row.Reader<T> reader, @Nullable Object... values)
      throws SQLException {
    return query(statement, reader, values).stream().findFirst();
  }

  boolean exists(String statement, @Nullable Object... values) throws SQLException {
    return !query(statement, row -> true, values).isEmpty();
  }

  List<String> strings(String statement, @Nullable Object... values) throws SQLException {
    return query(statement, row -> row.text(row.firstColumn()), values);
  }

  List<Long> numbers(String statement, @Nullable Object... values) throws SQLException {
    return query(statement, row -> row.number(row.firstColumn()), values);
  }

  private <T> Supplier<T> later(String statement, ResultReader<T> reader, @Nullable Object[] values)
      throws SQLException {
    Pending<T> pending = new Pending<>(statement, values, reader);
    unsent.add(pending);
    if (!pipelines) {
      send();
    }
    return pending;
  }

  private void send() throws SQLException {
    if (unsent.isEmpty()) {
      return;
    }
    List<Pending<?>> batch = List.copyOf(unsent);
    unsent.clear();
    String statements = String.join(";", Lists.transform(batch, pending -> pending.statement));
    try (PreparedStatement prepared = connection.prepareStatement(statements)) {
      bind(prepared, batch);
      prepared.execute();
      batch.get(0).read(prepared);
      for (Pending<?> pending : batch.subList(1, batch.size())) {
        prepared.getMoreResults();
        pending.read(prepared);
      }
    }
  }

  private void bind(PreparedStatement prepared, List<Pending<?>> batch) throws SQLException {
    tuning.apply(prepared);
    if (liftedTimeout.isPresent()) {
      prepared.setQueryTimeout(0);
    }
    int index = 1;
    for (Pending<?> pending : batch) {
      for (Object value : pending.values) {
        for (Object item : value instanceof Collection<?> items ? items : singleton(value)) {
          prepared.setObject(index++, stored(item));
        }
      }
    }
  }

  private static <T> List<T> rows(PreparedStatement prepared, Row.Reader<T> reader)
      throws SQLException {
    try (ResultSet result = prepared.getResultSet()) {
      Row row = new Row(result);
      List<T> read = new ArrayList<>();
      while (result.next()) {
        read.add(reader.read(row));
      }
      return read;
    }
  }

  private @Nullable Object stored(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return stored(optional.orElse(null));
    }
    if (value instanceof String text) {
      return escapes.escape(text);
    }
    return value instanceof Instant time ? (Object) time.toEpochMilli() : value;
  }

  private interface ResultReader<T> {
    T read(PreparedStatement executed) throws SQLException;
  }

  /** A statement and, once it has run, its result. */
  private static final class Pending<T> implements Supplier<T> {
    private final String statement;
    private final @Nullable Object[] values;
    private final ResultReader<T> reader;
    private @Nullable T result;

    Pending(String statement, @Nullable Object[] values, ResultReader<T> reader) {
      this.statement = statement;
      this.values = values;
      this.reader = reader;
    }

    void read(PreparedStatement executed) throws SQLException {
      result = reader.read(executed);
    }

    @Override
    public T get() {
      return requireNonNull(result, "the statement has not been sent");
    }
  }
}
