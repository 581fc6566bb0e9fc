package dev.simmer.host;

/** Keeps a prompt cache from expiring; see {@link Session#keepWarm}. */
@FunctionalInterface
public interface Refresher {
  /**
   * Sends the session's last request again, asking for no output, and returns its usage. The answer
   * must not enter the conversation or run a tool. Called on a worker thread, one at a time, and
   * never started during a real request. After a failure or a miss, none follows until the next
   * real request.
   *
   * <p>If the answer came without a usage, return {@code Usage.of(0, 0)}. The host then takes the
   * refresh to have worked, at the cost that it expected.
   */
  Usage refresh() throws Exception;

  /**
   * Returns the output limit of a refresh, for a provider that accepts none of zero. The host
   * counts that many tokens in what it expects a refresh to cost.
   *
   * @since 0.2.0
   */
  default int maxOutputTokens() {
    return 0;
  }

  /**
   * Returns whether a refresh may be sent now, as a budget of tokens may forbid. It is asked at a
   * deadline, on a worker thread. A refresh that is not allowed is neither sent nor counted.
   *
   * @since 0.3.0
   */
  default boolean isAllowed() {
    return true;
  }
}
