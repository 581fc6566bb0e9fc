package dev.simmer.store;

import dev.simmer.host.inbox.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What differs between SQLite and PostgreSQL. */
interface Backend {
  /** Returns the store's name for use in messages. It never holds a password. */
  String name();

  /** Prepares for the first connection, for example by creating the database file. */
  Database open(boolean mayCreate) throws IOException;

  /** Learns what it must know of the database, and refuses one that cannot hold a store. */
  void inspect(Sql sql) throws SQLException;

  Sql sql(Connection connection);

  /** Begins a transaction that will write. If it is {@code flushed}, its commit awaits the disk. */
  void begin(Sql sql, boolean flushed) throws SQLException;

  void commit(Sql sql) throws SQLException;

  /** Returns an expression for the database's time, in milliseconds since 1970. */
  String now();

  /** Returns an expression for the time at which the server started, or 0 if there is none. */
  String serverStart();

  /**
   * Returns an expression for a number that each failover raises, and that is 1 before the first.
   */
  String timeline();

  /** Returns the end of a query that keeps others from changing its rows until the commit. */
  String forUpdate();

  /** Rewrites a definition of tables, which is in PostgreSQL's dialect, for this database. */
  String translate(String definition);

  /** Returns the names of the tables in the store's own file or schema. */
  Set<String> tables(Sql sql) throws SQLException;

  /** Keeps other hosts from migrating until the transaction ends, and lifts its time limits. */
  void beginMigration(Sql sql) throws SQLException;

  /** Keeps others from using the table until the transaction ends. */
  void lockTable(Sql sql, String table) throws SQLException;

  /** Gives whoever has a right on one table the same right on the others. */
  void copyRights(Sql sql, String from, Collection<String> to) throws SQLException;

  /** Leaves no deleted row in the database's files, if they are this host's to rewrite. */
  void scrub(Sql sql) throws SQLException;

  /** Returns those of the hosts that have their lock. */
  Set<Long> locked(Sql sql, Collection<Long> hosts) throws IOException, SQLException;

  /** Takes this host's lock. Call it only after the tables have been checked. */
  Link link(Database database, Identity self) throws IOException, SQLException;

  /** Returns the timeouts, without those allowances that this database does not need. */
  Timeouts timeouts();

  /** Returns the files on this machine that hold the database. */
  List<Path> files();

  /** Returns the directory for logs, unless the user names one. */
  Path defaultLogDirectory();

  /** Returns whether the same work may well succeed on a new connection. */
  boolean isDisconnection(SQLException failure);

  /** Returns whether the server undid the transaction so that another could go on. */
  boolean isDeadlock(SQLException failure);

  /** Returns whether the failure came from a server that takes no writes at all. */
  boolean isReadOnly(SQLException failure);

  /** Returns what is wrong, as words that can follow the store's name. */
  String diagnose(SQLException failure);

  default StoreException absent() {
    return failure("does not exist yet. Opening a session in it creates it");
  }

  default StoreException failure(String problem) {
    return new StoreException(sentence(problem));
  }

  default StoreException failure(String problem, Exception cause) {
    return new StoreException(sentence(problem), cause);
  }

  default StoreException failure(SQLException cause) {
    return failure(diagnose(cause), cause);
  }

  private String sentence(String problem) {
    String line = ("The store " + name() + " " + problem).replaceAll("\\s*\\R\\s*", " ");
    return line.endsWith(".") ? line : line + ".";
  }
}
