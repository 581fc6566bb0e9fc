package dev.simmer.store;

import static java.util.Collections.singleton;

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

  /** The connection's own timeout, for as long as that is lifted. */
  private OptionalInt liftedTimeout = OptionalInt.empty();

  /** Statements that have no result, and that go to the server together with the next one. */
  private List<String> deferred = List.of();

  /** Sets a statement's options before it runs. */
  interface Tuning {
    void apply(PreparedStatement statement) throws SQLException;
  }

  Sql(Connection connection, Escapes escapes, Tuning tuning) {
    this.connection = connection;
    this.escapes = escapes;
    this.tuning = tuning;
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

  /** Saves a round trip by sending these with the next statement. Only PostgreSQL can do that. */
  void defer(List<String> statements) {
    deferred = statements;
  }

  /** Runs a statement, and returns how many rows it changed. */
  int execute(String statement, @Nullable Object... values) throws SQLException {
    try (PreparedStatement prepared = prepare(statement)) {
      run(prepared, values);
      return prepared.getUpdateCount();
    }
  }

  <T> List<T> query(String statement, Row.Reader<T> reader, @Nullable Object... values)
      throws SQLException {
    try (PreparedStatement prepared = prepare(statement)) {
      run(prepared, values);
      try (ResultSet result = prepared.getResultSet()) {
        Row row = new Row(result);
        List<T> read = new ArrayList<>();
        while (result.next()) {
          read.add(reader.read(row));
        }
        return read;
      }
    }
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

  private PreparedStatement prepare(String statement) throws SQLException {
    return connection.prepareStatement(
        deferred.isEmpty() ? statement : String.join(";", deferred) + ";" + statement);
  }

  private void run(PreparedStatement prepared, @Nullable Object[] values) throws SQLException {
    int resultsBefore = deferred.size();
    bind(prepared, values);
    deferred = List.of();
    prepared.execute();
    for (int i = 0; i < resultsBefore; i++) {
      prepared.getMoreResults();
    }
  }

  private void bind(PreparedStatement prepared, @Nullable Object[] values) throws SQLException {
    tuning.apply(prepared);
    if (liftedTimeout.isPresent()) {
      prepared.setQueryTimeout(0);
    }
    int index = 1;
    for (Object value : values) {
      for (Object item : value instanceof Collection<?> items ? items : singleton(value)) {
        prepared.setObject(index++, stored(item));
      }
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
}
