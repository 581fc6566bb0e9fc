package dev.simmer.sdk;

/**
 * The means for another system to finish a {@linkplain Job#park() parked} job. Whoever has the
 * token can do that, so give it to that system alone. Implemented by the host; immutable.
 *
 * @since 0.3.0
 */
public interface Callback {
  /** Returns the token, for a system that calls the host's {@code Jobs.complete} itself. */
  String token();

  /**
   * Returns the URL to which a system posts the job's result. It holds the token.
   *
   * @throws ToolException unless the setting {@code callbacks.url} says where the endpoint is
   */
  String url();
}
