package dev.simmer.host.internal.job;

import dev.simmer.host.internal.output.Excerpt;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.View;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.sdk.ToolException;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes snapshots of one job's output that fit in a result. It withdraws no event. */
record JobReader(String id, JobLog log, ToolboxSlot toolboxes, BooleanSupplier willNotify) {
  /** What a snapshot leaves free for the lines that the host and a tool put around the output. */
  private static final int RESERVED_CHARS = 600;

  private static final int FEWEST_CHARS = 200;

  /**
   * How a job stands. It is taken before the log is read, so that if there is an ending, the log
   * holds all that came before it. {@code words} complete a sentence that begins with the job's id.
   */
  record State(
      @Nullable Ending ending, boolean autoDetached, boolean waitingForInput, String words) {}

  JobSnapshot readNew(State state, @Nullable String filter, int maxChars) {
    return snapshot(
        state, log.readNew(view(state, filter, maxChars), state.ending() != null), filter);
  }

  JobSnapshot peekNew(State state) {
    return snapshot(state, log.peekNew(view(state, null, limit()), state.ending() != null), null);
  }

  JobSnapshot readAll(State state, @Nullable String filter, int maxChars) {
    return snapshot(
        state, log.readAll(view(state, filter, maxChars), state.ending() != null), filter);
  }

  JobSnapshot unreadable(State state) {
    return remarked(
        state, new Excerpt("[The output could not be read.]", "", false, OptionalLong.empty()), "");
  }

  JobSnapshot readFrom(State state, long offset, @Nullable String filter) {
    if (offset < 0) {
      throw new ToolException("offset must be 0 or more, not " + offset + ".");
    }
    Excerpt page = log.readFrom(offset, view(state, filter, limit()), state.ending() != null);
    long end = Math.max(log.size(Stream.OUT), log.size(Stream.ERR));
    if (page.nextOffset().isPresent()) {
      return remarked(
          state, page, "[More follows from offset " + page.nextOffset().getAsLong() + ".]");
    }
    return offset >= end
        ? remarked(state, page, "[The output ends at byte " + end + ".]")
        : snapshot(state, page, filter);
  }

  int limit() {
    return toolboxes.limits().resultChars();
  }

  private View view(State state, @Nullable String filter, int maxChars) {
    Ending ending = state.ending();
    int room = maxChars - RESERVED_CHARS - (ending == null ? 0 : ending.text().length());
    return new View(
        Math.max(room, Math.min(maxChars, FEWEST_CHARS)),
        Patterns.compile("filter", filter).orElse(null),
        this::howToRead,
        CurrentCall::isNearlyOver);
  }

  private JobSnapshot snapshot(State state, Excerpt excerpt, @Nullable String filter) {
    if (excerpt.nextOffset().isPresent()) {
      String how = excerpt.consumedFrom() == null ? "Read from that offset" : "Read again";
      return remarked(
          state,
          excerpt,
          "[The filter ran out of time at byte %s of %s. %s to search the rest.]"
              .formatted(excerpt.nextOffset().getAsLong(), log.size(), how));
    }
    boolean filtered = filter != null && !filter.isEmpty();
    boolean empty = excerpt.stdout().isEmpty() && excerpt.stderr().isEmpty();
    return remarked(state, excerpt, filtered && empty ? "[No line matched the filter.]" : "");
  }

  private JobSnapshot remarked(State state, Excerpt excerpt, String remark) {
    return new JobSnapshot(
        id,
        state.ending(),
        excerpt,
        remark,
        state.autoDetached(),
        state.waitingForInput(),
        state.words(),
        willNotify.getAsBoolean());
  }

  private String howToRead(long offset) {
    return toolboxes
        .current()
        .outputReader()
        .map(reader -> "Read them with %s: %s, offset %s.".formatted(reader, id, offset))
        .orElse("");
  }
}
