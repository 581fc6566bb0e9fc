package dev.simmer.store;

import java.sql.Connection;
import java.sql.SQLException;

/** Lends connections, on which each statement commits by itself. */
interface Connections extends AutoCloseable {
  Connection borrow() throws SQLException;

  /**
   * Takes a connection back.
   *
   * @param broken whether it must not be used again
   */
  void giveBack(Connection connection, boolean broken);

  @Override
  void close();

  static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException ignored) {
      // A connection that cannot be closed is broken already.
    }
  }
}
