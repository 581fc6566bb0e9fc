package dev.simmer.store;

import com.google.common.collect.ImmutableMap;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;

/** The table of the counters that the hosts of an application share. */
record Counters(String application) {
  Map<String, Long> read(Sql sql, int limit) throws SQLException {
    return ImmutableMap.copyOf(
        sql.query(
            "SELECT name, value FROM simmer_counters WHERE application = ? LIMIT ?",
            row -> Map.entry(row.text("name"), row.number("value")),
            application,
            limit));
  }

  void add(Sql sql, Map<String, Long> deltas) throws SQLException {
    // Every host locks the rows in the same order, so no two wait for each other.
    for (Map.Entry<String, Long> delta : new TreeMap<>(deltas).entrySet()) {
      long value =
          sql.numbers(
                  """
                  INSERT INTO simmer_counters (application, name, value) VALUES (?, ?, ?)
                  ON CONFLICT (application, name)
                  DO UPDATE SET value = simmer_counters.value + excluded.value RETURNING value
                  """,
                  application,
                  delta.getKey(),
                  delta.getValue())
              .get(0);
      if (value <= 0) {
        sql.execute(
            "DELETE FROM simmer_counters WHERE application = ? AND name = ?",
            application,
            delta.getKey());
      }
    }
  }
}
