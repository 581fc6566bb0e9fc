package dev.simmer.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** The connections of a user's {@link DataSource}. Each goes back with the settings that it had. */
final class SuppliedConnections implements Connections {
  private final DataSource source;
  private final int timeoutMillis;
  private final Map<Connection, Settings> lent = new ConcurrentHashMap<>();

  private record Settings(boolean autoCommit, int timeoutMillis) {
    void applyTo(Connection connection) throws SQLException {
      connection.setNetworkTimeout(Runnable::run, timeoutMillis);
      connection.setAutoCommit(autoCommit);
    }
  }

  SuppliedConnections(DataSource source, Duration timeout) {
    this.source = source;
    timeoutMillis = Math.toIntExact(timeout.toMillis());
  }

  @Override
  public Connection borrow() throws SQLException {
    Connection connection = source.getConnection();
    try {
      Settings theirs = new Settings(connection.getAutoCommit(), connection.getNetworkTimeout());
      new Settings(true, timeoutMillis).applyTo(connection);
      lent.put(connection, theirs);
      return connection;
    } catch (SQLException e) {
      Connections.closeQuietly(connection);
      throw e;
    }
  }

  @Override
  public void giveBack(Connection connection, boolean broken) {
    Settings theirs = lent.remove(connection);
    try {
      if (broken) {
        connection.abort(Runnable::run);
      }
      // On an aborted connection this fails, which is how the pool learns to drop it.
      if (theirs != null) {
        theirs.applyTo(connection);
      }
    } catch (SQLException ignored) {
      // The connection is broken, and closing it is all that is left to do.
    } finally {
      Connections.closeQuietly(connection);
    }
  }

  @Override
  public void close() {
    // The data source is the user's to close.
  }
}
