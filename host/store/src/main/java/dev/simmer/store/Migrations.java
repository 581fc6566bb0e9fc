package dev.simmer.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.common.io.Resources;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Brings a store's tables to the present version, and refuses those of a later release. Version N
 * is made by the script {@code version-N.sql}. All steps run in one transaction, so a host that is
 * killed half-way changes nothing.
 */
final class Migrations {
  static final int VERSION = 2;

  /** The first version that has a script. {@link Version1} moves in what came before. */
  private static final int FIRST_SCRIPT = 2;

  private static final int EMPTY = 0;
  private static final String STORE = "simmer_store";

  private final Backend backend;
  private final String application;

  private Migrations(Backend backend, String application) {
    this.backend = backend;
    this.application = application;
  }

  /** Returns whether these are the tables of a store, of any version. */
  static boolean areSimmers(Set<String> tables) {
    return tables.contains(STORE) || tables.contains(Version1.CHAT_SCHEMA);
  }

  /** Makes sure that the tables exist and are up to date, and returns the store's own id. */
  static UUID run(Backend backend, Database database, String application, boolean mayCreate) {
    Migrations migrations = new Migrations(backend, application);
    int version = database.run(migrations::version);
    if (version == EMPTY && !mayCreate) {
      throw backend.absent();
    }
    if (version < VERSION) {
      database.write(migrations::migrate);
    }
    try {
      return UUID.fromString(database.run(sql -> sql.strings("SELECT id FROM " + STORE)).get(0));
    } catch (IllegalArgumentException e) {
      throw backend.failure("is corrupt: its id is damaged", e);
    }
  }

  private void migrate(Sql sql) throws IOException, SQLException {
    backend.beginMigration(sql);
    // Another host may have got there while this one waited for the lock.
    int version = version(sql);
    if (version < FIRST_SCRIPT) {
      createFirstTables(sql);
    }
    for (int next = Math.max(version, FIRST_SCRIPT) + 1; next <= VERSION; next++) {
      runScript(sql, next);
    }
    sql.execute("UPDATE simmer_store SET version = ?", VERSION);
  }

  private void createFirstTables(Sql sql) throws IOException, SQLException {
    Version1 old = Version1.setAside(backend, sql);
    Set<String> others = backend.tables(sql);
    runScript(sql, FIRST_SCRIPT);
    sql.execute(
        "INSERT INTO simmer_store (version, id, timeline) VALUES (?, ?, ?)",
        FIRST_SCRIPT,
        old.storeId().orElseGet(() -> UUID.randomUUID().toString()),
        sql.numbers("SELECT " + backend.timeline()).get(0));
    old.moveInto(Sets.difference(backend.tables(sql), others), application);
  }

  private int version(Sql sql) throws SQLException {
    Set<String> tables = backend.tables(sql);
    if (!tables.contains(STORE)) {
      return areSimmers(tables) ? 1 : EMPTY;
    }
    // Read the version by itself, because a later release may have changed any other column.
    List<Long> versions = sql.numbers("SELECT version FROM simmer_store");
    if (versions.size() != 1 || versions.get(0) < 1) {
      throw backend.failure("is corrupt: it has no schema version");
    }
    if (versions.get(0) > VERSION) {
      throw backend.failure(
          "has schema version %d, and this Simmer knows only %d. Upgrade Simmer, or use another store"
              .formatted(versions.get(0), VERSION));
    }
    return versions.get(0).intValue();
  }

  private void runScript(Sql sql, int version) throws IOException, SQLException {
    String script =
        Resources.toString(
            Resources.getResource(Migrations.class, "version-" + version + ".sql"), UTF_8);
    String statements = backend.translate(script.replaceAll("(?m)^\\s*--.*\\R", ""));
    for (String statement : Splitter.on(';').trimResults().omitEmptyStrings().split(statements)) {
      sql.execute(statement);
    }
  }
}
