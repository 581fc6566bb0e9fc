package dev.simmer.benchmarks.parked;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** The benchmark's own PostgreSQL, which it fills and reads behind the store's back. */
record Database(String url) {
  /** The token of the job that {@link #copy} makes with this number. */
  static String token(int number) {
    return "copy-" + number;
  }

  String[] urlUserAndPassword() {
    return new String[] {
      url.replaceFirst("\\?.*", ""),
      url.replaceFirst(".*[?&]user=([^&]*).*", "$1"),
      url.replaceFirst(".*[?&]password=([^&]*).*", "$1")
    };
  }

  /**
   * Copies a session's rows into sessions {@code PREFIX-0} and on, with a token for each session.
   */
  void copy(String sessionId, String prefix, int times) throws SQLException {
    copyRows("simmer_sessions", "id", sessionId, prefix, times);
    copyRows("simmer_jobs", "session_id", sessionId, prefix, times);
    execute(
        """
        INSERT INTO simmer_tokens (job_seq, hash)
        SELECT min(seq), encode(sha256(convert_to(session_id, 'UTF8')), 'hex') FROM simmer_jobs
        WHERE session_id LIKE '%s-%%' GROUP BY session_id
        """
            .formatted(prefix));
    // This is what autovacuum would do, and it too leaves alone the tables that are still empty.
    execute("VACUUM ANALYZE simmer_sessions, simmer_jobs, simmer_tokens");
    execute("CHECKPOINT");
  }

  long countParked() throws SQLException {
    return Long.parseLong(value("SELECT count(*) FROM simmer_jobs WHERE state = 'parked'"));
  }

  double queriesPerSecond(Duration over) throws SQLException, InterruptedException {
    execute("CREATE EXTENSION IF NOT EXISTS pg_stat_statements");
    execute("SELECT pg_stat_statements_reset()");
    Thread.sleep(over.toMillis());
    String calls =
        value(
            "SELECT coalesce(sum(calls), 0) FROM pg_stat_statements WHERE query NOT LIKE '%pg_stat_statements%'");
    return Double.parseDouble(calls) / over.toSeconds();
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private void copyRows(String table, String key, String from, String prefix, int times)
      throws SQLException {
    String others =
        value(
            "SELECT string_agg(quote_ident(column_name), ', ') FROM information_schema.columns WHERE table_name = '%s' AND column_name NOT IN ('seq', '%s')"
                .formatted(table, key));
    execute(
        "INSERT INTO %1$s (%2$s, %3$s) SELECT '%4$s-' || n, %3$s FROM %1$s, generate_series(0, %5$s) n WHERE %2$s = '%6$s'"
            .formatted(table, key, others, prefix, times - 1, from));
  }

  private String value(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }
}
