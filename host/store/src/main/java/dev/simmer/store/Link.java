package dev.simmer.store;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * A host's standing tie to the others: a lock that goes when the host dies, and a channel for hints
 * where the database has one. A second thread may only send, and call {@link #wakeReceiver}.
 */
interface Link extends AutoCloseable {
  /** Takes the lock if the host does not have it, and returns whether it had to. */
  boolean keepLock() throws SQLException;

  /** Runs a heartbeat's statement, if possible without queueing behind other work. */
  int beat(String statement, Object... values) throws SQLException;

  /** Returns whether the hints of other hosts arrive. */
  boolean receivesHints();

  void send(Collection<Hint> hints);

  /** Has the transaction's commit followed by a hint of mail in each session that a query gives. */
  void sendMailAfterCommit(Sql sql, String sessionIds, List<String> values);

  /** Waits for other hosts' hints. It may return sooner, with none. */
  List<Hint> receive(Duration patience) throws SQLException, InterruptedException;

  /** Ends a wait in {@link #receive} that an interrupt does not end. */
  void wakeReceiver();

  /** Drops the lock. */
  @Override
  void close();
}
