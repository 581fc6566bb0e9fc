package dev.simmer.store;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.UUID;

/**
 * Who this host is, and in which store.
 *
 * @param hostId also the key of the host's lock
 */
record Identity(UUID storeId, String application, long hostId, String hostName) {
  /** Stands for the host of a session or a job that has none. */
  static final long NO_HOST = 0;

  private static final SecureRandom RANDOM = new SecureRandom();

  /**
   * Returns a random id. It is used as an advisory lock's key, and PostgreSQL shares those keys
   * among all programs that use the database.
   */
  static long newHostId() {
    return RANDOM.nextLong(1, 1L << 62);
  }

  static String localName() {
    String process = "pid " + ProcessHandle.current().pid();
    try {
      return InetAddress.getLocalHost().getHostName() + " (" + process + ")";
    } catch (UnknownHostException e) {
      return process;
    }
  }
}
