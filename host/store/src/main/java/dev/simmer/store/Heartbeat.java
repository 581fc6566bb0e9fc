package dev.simmer.store;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.simmer.host.inbox.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that keeps this host's lock, records its heartbeats and receives hints. It does
 * nothing else, so that no slow request makes the host look dead.
 */
final class Heartbeat implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(100);

  private final Backend backend;
  private final Database database;
  private final Link link;
  private final Hosts hosts;
  private final Watcher watcher;
  private final Thread thread = new Thread(this::run, "simmer-store-heartbeat");
  private volatile boolean closed;
  private int failures;

  Heartbeat(Backend backend, Database database, Link link, Hosts hosts, Watcher watcher) {
    this.backend = backend;
    this.database = database;
    this.link = link;
    this.hosts = hosts;
    this.watcher = watcher;
  }

  /** Enters this host among the others. If that fails, it drops the lock. */
  void start() throws SQLException {
    try {
      hosts.enter(link);
    } catch (SQLException | RuntimeException e) {
      link.close();
      throw e;
    }
    thread.setDaemon(true);
    thread.start();
  }

  /** Tells the other hosts that this one has gone, and drops its lock. */
  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    try {
      link.wakeReceiver();
      // During an outage the thread may be stuck in a request. It ends by itself when that request
      // times out, so do not wait long for it.
      Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(2));
      database.write(hosts::leave);
    } catch (StoreException e) {
      LOG.debug("The other hosts will learn from its lock that this one has gone", e);
    }
  }

  private void run() {
    try (link) {
      while (!closed) {
        try {
          if (failures == 0) {
            receiveUntilNextBeat();
          } else {
            pause();
          }
          if (!closed) {
            beat();
          }
        } catch (SQLException e) {
          failed(backend.failure(e));
        } catch (RuntimeException e) {
          failed(e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void receiveUntilNextBeat() throws SQLException, InterruptedException {
    long left = backend.timeouts().heartbeat().toNanos();
    for (long end = System.nanoTime() + left; left > 0 && !closed; left = end - System.nanoTime()) {
      link.receive(Duration.ofNanos(left + 999_999)).forEach(watcher::received);
    }
  }

  private void pause() throws InterruptedException {
    long growing = FIRST_RETRY.toMillis() << Math.min(failures - 1, 10);
    Thread.sleep(Math.min(growing, backend.timeouts().heartbeat().toMillis()));
  }

  private void beat() throws SQLException {
    if (link.keepLock() || failures > 0 || !hosts.beat(link)) {
      hosts.reenter(link);
      database.takesWrites();
      watcher.catchUp();
    }
    if (failures > 0) {
      failures = 0;
      LOG.info("The store {} is back", backend.name());
    }
  }

  private void failed(RuntimeException failure) {
    if (failures++ == 0 && !closed) {
      LOG.warn("{} Simmer will keep trying.", failure.getMessage());
    }
  }
}
