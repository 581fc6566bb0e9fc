package dev.simmer.store;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.collect.Iterables;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.sdk.Attachment;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The tables of events and of their attachments. */
final class Events {
  private static final TypeReference<Map<String, Object>> PAYLOAD = new TypeReference<>() {};
  private static final int IDS_PER_STATEMENT = 500;

  private final String application;
  private final InstantSource clock;

  Events(String application, InstantSource clock) {
    this.application = application;
    this.clock = clock;
  }

  /** Appends an event, unless its session has one with that id. */
  void append(Sql sql, Event event) throws SQLException {
    List<Attachment> attachments = event.attachments();
    List<Long> added =
        sql.numbers(
            """
            INSERT INTO simmer_events
              (application, session_id, id, job_id, type, text, payload, attachments, wakes)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, TRUE)
            ON CONFLICT (application, session_id, id) DO NOTHING RETURNING seq
            """,
            application,
            event.sessionId(),
            event.id(),
            event.jobId(),
            event.type(),
            event.text(),
            Json.write(event.payload()),
            attachments.size());
    for (int i = 0; !added.isEmpty() && i < attachments.size(); i++) {
      Attachment each = attachments.get(i);
      sql.execute(
          """
          INSERT INTO simmer_attachments (event_seq, position, name, media_type, bytes)
          VALUES (?, ?, ?, ?, ?)
          """,
          added.get(0),
          i + 1,
          each.name(),
          each.mediaType(),
          each.bytes());
    }
  }

  List<PendingEvent> pending(Sql sql, String sessionId, int limit) throws SQLException {
    return sql.query(
        """
        SELECT * FROM simmer_events
        WHERE application = ? AND session_id = ? AND acknowledged_at IS NULL ORDER BY seq LIMIT ?
        """,
        row -> new PendingEvent(read(sql, row), (int) row.number("failures")),
        application,
        sessionId,
        limit);
  }

  /** Empties the rows, which stay until they expire so that no repeated append brings one back. */
  void acknowledge(Sql sql, String sessionId, Collection<String> ids) throws SQLException {
    for (List<String> some : Iterables.partition(ids, IDS_PER_STATEMENT)) {
      List<Long> withAttachments =
          sql.numbers(
              """
              UPDATE simmer_events SET acknowledged_at = ?, wakes = FALSE, text = '', payload = '{}'
              WHERE application = ? AND session_id = ? AND id IN (%s) AND acknowledged_at IS NULL
              RETURNING CASE WHEN attachments > 0 THEN seq ELSE 0 END
              """
                  .formatted(Sql.parameters(some)),
              clock.instant(),
              application,
              sessionId,
              some);
      if (withAttachments.stream().anyMatch(seq -> seq > 0)) {
        sql.execute(
            "DELETE FROM simmer_attachments WHERE event_seq IN " + Sql.listOf(withAttachments));
      }
    }
  }

  void recordFailures(Sql sql, String sessionId, String id, int failures) throws SQLException {
    sql.execute(
        """
        UPDATE simmer_events SET failures = ?, wakes = ?
        WHERE application = ? AND session_id = ? AND id = ? AND failures < ?
          AND acknowledged_at IS NULL
        """,
        failures,
        failures < PendingEvent.FAILURES_BEFORE_SETTING_ASIDE,
        application,
        sessionId,
        id,
        failures);
  }

  private static Event read(Sql sql, Row row) throws SQLException {
    Event event =
        Event.of(
            row.text("id"),
            row.text("session_id"),
            row.text("job_id"),
            row.text("type"),
            row.text("text"),
            Json.read(row.text("payload"), PAYLOAD));
    return row.number("attachments") == 0
        ? event
        : event.withAttachments(
            sql.query(
                "SELECT * FROM simmer_attachments WHERE event_seq = ? ORDER BY position",
                each ->
                    Attachment.of(each.text("name"), each.text("media_type"), each.bytes("bytes")),
                row.number("seq")));
  }
}
