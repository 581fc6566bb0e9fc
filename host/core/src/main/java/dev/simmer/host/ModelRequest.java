package dev.simmer.host;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.internal.cache.OpenRequest;

/**
 * A request to the model that has started. Report how it ends, since no refresh is sent until then.
 * Only the first report counts. Thread-safe.
 */
public final class ModelRequest {
  private final OpenRequest request;

  ModelRequest(OpenRequest request) {
    this.request = request;
  }

  /**
   * Gives, for a framework's adapter, a sentence that names the setting with which its client
   * caches a whole conversation. The host's warning ends with it if most of the prompt turns out
   * not to be cached.
   *
   * @return this request
   * @since 0.2.0
   */
  public ModelRequest cachingAdvice(String sentence) {
    request.cachingAdvice(requireNonNull(sentence));
    return this;
  }

  /** Reports the provider's answer. A tier that it says it wrote corrects the lifetime. */
  public void finished(Usage usage) {
    request.finished(usage.counts);
  }

  /** Reports that no answer came, so the request may not have refreshed the cache. */
  public void failed() {
    request.failed();
  }
}
