package dev.simmer.store;

import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** The current row of a query's result. */
final class Row {
  /** PostgreSQL's SQL state for damaged data, used for both databases. */
  static final String CORRUPT = "XX001";

  private final ResultSet result;

  interface Reader<T> {
    T read(Row row) throws SQLException;
  }

  Row(ResultSet result) {
    this.result = result;
  }

  static SQLDataException unreadable(Exception cause) {
    return new SQLDataException("a record cannot be read", CORRUPT, cause);
  }

  /** Returns the empty text for NULL. */
  String text(String column) throws SQLException {
    return optionalText(column).orElse("");
  }

  Optional<String> optionalText(String column) throws SQLException {
    String stored = result.getString(column);
    return stored == null ? Optional.empty() : Optional.of(Escapes.unescape(stored));
  }

  /** Returns 0 for NULL. */
  long number(String column) throws SQLException {
    return result.getLong(column);
  }

  Optional<Long> optionalNumber(String column) throws SQLException {
    long number = result.getLong(column);
    return result.wasNull() ? Optional.empty() : Optional.of(number);
  }

  Optional<Double> optionalReal(String column) throws SQLException {
    double real = result.getDouble(column);
    return result.wasNull() ? Optional.empty() : Optional.of(real);
  }

  Instant time(String column) throws SQLException {
    return Instant.ofEpochMilli(number(column));
  }

  Optional<Instant> optionalTime(String column) throws SQLException {
    return optionalNumber(column).map(Instant::ofEpochMilli);
  }

  boolean flag(String column) throws SQLException {
    return result.getBoolean(column);
  }

  byte[] bytes(String column) throws SQLException {
    return result.getBytes(column);
  }

  String firstColumn() throws SQLException {
    return result.getMetaData().getColumnLabel(1);
  }
}
