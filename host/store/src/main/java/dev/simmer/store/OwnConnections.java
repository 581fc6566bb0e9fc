package dev.simmer.store;

import static com.google.common.util.concurrent.Uninterruptibles.tryAcquireUninterruptibly;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/**
 * The pool of a store that was named by a path or a URL. A general pool would add a tenth of a
 * second to each start of the {@code simmer} command, and would retry a refused login until its
 * timeout instead of reporting it.
 */
final class OwnConnections implements Connections {
  private final Connector connector;
  private final Semaphore places;
  private final Duration patience;
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  interface Connector {
    Connection connect() throws SQLException;
  }

  OwnConnections(Connector connector, int size, Duration patience) {
    this.connector = connector;
    this.patience = patience;
    places = new Semaphore(size, true);
  }

  @Override
  public Connection borrow() throws SQLException {
    if (!tryAcquireUninterruptibly(places, patience)) {
      throw new SQLTimeoutException("earlier requests are still waiting for it");
    }
    try {
      Connection connection = idle.pollFirst();
      return connection != null ? connection : connector.connect();
    } catch (Throwable e) {
      places.release();
      throw e;
    }
  }

  @Override
  public void giveBack(Connection connection, boolean broken) {
    if (broken) {
      Connections.closeQuietly(connection);
    } else {
      idle.addFirst(connection);
    }
    // What broke one connection has mostly broken the others too.
    if (broken || closed) {
      closeIdle();
    }
    places.release();
  }

  @Override
  public void close() {
    closed = true;
    closeIdle();
  }

  private void closeIdle() {
    for (Connection each = idle.poll(); each != null; each = idle.poll()) {
      Connections.closeQuietly(each);
    }
  }
}
