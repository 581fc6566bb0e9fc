package dev.simmer.boot;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a page shows of a conversation. Each kind is a record, whose JSON has its
 * components and a {@code type}. A later release may add kinds, so pass over those that you do not
 * know. A user, a model or a command wrote every text here: show it as text, never as HTML.
 *
 * @since 0.2.0
 */
public interface ChatEvent {
  /** Returns the record's name in lower case, such as {@code reply}. */
  default String getType() {
    return getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }

  /** Forget every earlier event. The conversation follows again from its start. */
  record Reset() implements ChatEvent {}

  /** What the user said. */
  record Message(String text) implements ChatEvent {}

  /**
   * The messages that are stored and have yet to come as a {@link Message}, oldest first. This
   * takes the place of the earlier list.
   *
   * @since 0.3.0
   */
  record Waiting(List<String> texts) implements ChatEvent {}

  /** The next piece of a reply that is being written. */
  record Chunk(String text) implements ChatEvent {}

  /** What the agent said, whole. It takes the place of the chunks before it. */
  record Reply(String text) implements ChatEvent {}

  /**
   * Something to know about the reply before it, or about the turn if that has no reply.
   *
   * @param kind {@code refused}, {@code empty}, {@code cut}, {@code mended}, {@code compacted} or
   *     {@code retrying}; see {@link dev.simmer.dialogue.Notice.Kind}
   * @since 0.3.0
   */
  record Notice(String kind, String text) implements ChatEvent {}

  /** The agent called a tool, with these arguments as JSON. */
  record Call(String callId, String tool, String arguments) implements ChatEvent {}

  /** What the agent got for a call: its result, or the notice that it was handed off. */
  record Result(String callId, String tool, String text) implements ChatEvent {}

  /** The agent was given news of background jobs, in these words. */
  record Wake(List<String> jobIds, String text) implements ChatEvent {}

  /**
   * A job has started or changed. This takes the place of any earlier event for the same job.
   *
   * @param status the name of a {@link dev.simmer.sdk.JobStatus}, such as {@code running}
   * @param failed whether its call was refused, or its tool failed or could not start. Its status
   *     is then {@code exited}, as for a job that went well
   * @param progress how far it has come, in words
   * @param fraction the same from 0 to 1, if the total is known
   * @param otherHost the instance on which it is running, unless that is this one
   */
  record Job(
      String jobId,
      String tool,
      String label,
      String status,
      boolean background,
      Instant startedAt,
      @Nullable Integer exitCode,
      boolean failed,
      @Nullable String progress,
      @Nullable Double fraction,
      @Nullable String otherHost)
      implements ChatEvent {}

  /** A job waits for the user to approve it. The text says exactly what would run. */
  record Approval(String jobId, String text) implements ChatEvent {}

  /** A job's wait for approval is over: it was answered, ran out or was stopped. */
  record Decision(String jobId, boolean approved) implements ChatEvent {}

  /** The agent has begun a turn, or has ended it. */
  record Turn(boolean busy) implements ChatEvent {}

  /**
   * The last turn failed or was stopped, and any chunks of its reply are void. This stands until
   * the next turn begins. The cause is in the service's log.
   *
   * @param canRetry whether {@link Chat#retry()} would run the turn again
   */
  record Failure(String text, boolean canRetry) implements ChatEvent {
    /** Creates a failure that cannot be retried. */
    public Failure(String text) {
      this(text, false);
    }
  }

  /**
   * Nothing has happened. This comes every 15 seconds, because a proxy drops a silent stream, and a
   * server learns that a page has closed only by writing to it.
   */
  record Heartbeat() implements ChatEvent {}
}
