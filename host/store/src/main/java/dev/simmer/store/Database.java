package dev.simmer.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Runs work on a borrowed connection, and turns failures into a {@code StoreException} that names
 * the cause. Work whose connection turns out to be broken runs once more, on another, and so does a
 * transaction that the server has undone to end a deadlock.
 */
final class Database implements AutoCloseable {
  private final Backend backend;
  private final Connections connections;
  private final Reconnection reconnection;
  private final BackOff connecting = new BackOff();
  private final BackOff writing = new BackOff();
  private volatile boolean closed;

  interface Work<T> {
    T run(Sql sql) throws IOException, SQLException;
  }

  /** Work that has no result. */
  interface Change {
    void run(Sql sql) throws IOException, SQLException;
  }

  Database(Backend backend, Connections connections) {
    this.backend = backend;
    this.connections = connections;
    reconnection = new Reconnection(backend);
  }

  /**
   * Runs work that is safe to repeat outside a transaction. What it writes may be lost in a power
   * cut.
   */
  <T> T run(Work<T> work) {
    return explainingFailure(() -> runRetrying(work, () -> true));
  }

  /** Runs the work in a transaction, which is durable when this returns. */
  <T> T transact(Work<T> work) {
    AtomicBoolean mayHaveCommitted = new AtomicBoolean();
    Work<T> once =
        sql -> {
          T result = work.run(sql);
          mayHaveCommitted.set(true);
          return result;
        };
    return transact(once, /* flushed= */ true, () -> !mayHaveCommitted.get());
  }

  /** As {@link #transact}, for work that is safe to repeat even if it was committed. */
  <T> T transactRepeatably(Work<T> work) {
    return transact(work, /* flushed= */ true, () -> true);
  }

  /**
   * As {@link #transactRepeatably}, but without awaiting the disk. A crash of the server may lose
   * the transaction, as a failover may, but only together with every later write.
   */
  <T> T transactUnflushed(Work<T> work) {
    return transact(work, /* flushed= */ false, () -> true);
  }

  private <T> T transact(Work<T> work, boolean flushed, BooleanSupplier mayRepeat) {
    return explainingFailure(
        () -> {
          writing.admit();
          T result = runRetrying(sql -> inTransaction(sql, work, flushed), mayRepeat);
          writing.succeeded();
          return result;
        });
  }

  void write(Change change) {
    transact(
        sql -> {
          change.run(sql);
          return true;
        });
  }

  void scrub() {
    run(
        sql -> {
          backend.scrub(sql);
          return true;
        });
  }

  /** Lends a connection for as long as the caller likes. */
  Connection borrow() throws SQLException {
    connecting.admit();
    try {
      Connection connection = connections.borrow();
      connecting.succeeded();
      return connection;
    } catch (SQLException e) {
      // A pool that is merely busy says nothing of the server.
      if (!(e instanceof SQLTimeoutException)) {
        connecting.failed(e);
      }
      throw e;
    }
  }

  void giveBack(Connection connection, boolean broken) {
    connections.giveBack(connection, broken);
  }

  /** Lets writes through again at once, because one has succeeded on another connection. */
  void takesWrites() {
    writing.succeeded();
  }

  @Override
  public void close() {
    closed = true;
    connections.close();
  }

  private interface Request<T> {
    T send() throws IOException, SQLException;
  }

  private <T> T explainingFailure(Request<T> request) {
    if (closed) {
      throw backend.failure("is closed");
    }
    // The host stops a tool by interrupting its thread, and that thread must still be able to
    // record the job's ending.
    boolean interrupted = Thread.interrupted();
    try {
      return request.send();
    } catch (SQLException e) {
      throw backend.failure(e);
    } catch (IOException e) {
      throw backend.failure(PrivateFiles.diagnose(e), e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private <T> T runRetrying(Work<T> work, BooleanSupplier mayRepeat)
      throws IOException, SQLException {
    Connection first = borrow();
    try {
      return runOn(first, work);
    } catch (SQLException e) {
      if (backend.isDeadlock(e) || (backend.isDisconnection(e) && mayRepeat.getAsBoolean())) {
        return runOn(borrow(), work);
      }
      throw e;
    }
  }

  private <T> T runOn(Connection connection, Work<T> work) throws IOException, SQLException {
    boolean broken = false;
    try {
      return work.run(backend.sql(connection));
    } catch (SQLException e) {
      broken = reconnection.isDueAfter(e);
      if (backend.isReadOnly(e)) {
        writing.failed(e);
      }
      throw e;
    } finally {
      giveBack(connection, broken);
    }
  }

  private <T> T inTransaction(Sql sql, Work<T> work, boolean flushed)
      throws IOException, SQLException {
    try {
      backend.begin(sql, flushed);
      T result = work.run(sql);
      backend.commit(sql);
      return result;
    } catch (Throwable e) {
      try {
        sql.rollBack();
      } catch (SQLException alreadyOver) {
        e.addSuppressed(alreadyOver);
      }
      throw e;
    } finally {
      sql.restoreTimeouts();
    }
  }
}
