package dev.simmer.host.inbox;

/**
 * Something that is asked of a job, from any host. The job's own host picks it up.
 *
 * @param key of the requests with one key, only the first counts. Rival answers share a key
 * @param id tells this request from its rivals, so that its sender knows whether it came first
 * @param by the person who asks, or an empty string
 * @param text what the kind of request needs, or an empty string
 * @since 0.3.0
 */
public record JobRequest(String key, String id, Kind kind, String by, String text) {
  /** What is asked. */
  public enum Kind {
    /** Let the call run. */
    APPROVE,
    /** End the call without running it. The text is the reason. */
    REFUSE,
    /** Stop the work. */
    STOP,
    /** Send the job to the background. */
    HAND_OFF,
    /** Pass the text on as input. */
    INPUT,
    /** Resize the terminal. The text is the columns and the rows, with a space between them. */
    RESIZE,
    /** A callback has come. The text is its body. */
    COMPLETE
  }
}
