package dev.simmer.host.internal.cache;

import dev.simmer.host.internal.concurrent.Token;
import java.util.concurrent.atomic.AtomicBoolean;

/** A real request to the model, until the first report of how it ended. Thread-safe. */
public final class OpenRequest {
  private final KeepWarm keepWarm;
  private final CacheTerms terms;
  private final Token underWay;
  private final CacheClock.Touch touch;
  private final AtomicBoolean open = new AtomicBoolean(true);
  private volatile String cachingAdvice =
      "Have the client mark its last message for caching, as Anthropic's cache_control does.";

  OpenRequest(KeepWarm keepWarm, CacheClock cacheClock, CacheTerms terms) {
    this.keepWarm = keepWarm;
    this.terms = terms;
    underWay = keepWarm.requestStarted();
    touch = cacheClock.touch();
  }

  public void cachingAdvice(String sentence) {
    cachingAdvice = sentence;
  }

  public void finished(TokenCounts usage) {
    if (open.getAndSet(false)) {
      try (underWay) {
        usage.writtenTtlSeconds().ifPresent(touch::wroteTier);
        keepWarm.requestAnswered(touch, usage);
        warnIfMostlyUncached(usage);
      }
    }
  }

  public void failed() {
    if (open.getAndSet(false)) {
      touch.undo();
      underWay.close();
    }
  }

  private void warnIfMostlyUncached(TokenCounts usage) {
    // With neither a model nor a lifetime, the provider may be one that caches silently.
    boolean cacheIsKnown = terms.model() != null || terms.lifetime().ttlSeconds().isPresent();
    PromptSize prompt = PromptSize.leftBy(usage, terms.cachesSilently());
    if (cacheIsKnown && usage.isCacheReported() && prompt.isMostlyUncached()) {
      terms.warnings.mostlyUncached(terms.model(), prompt, cachingAdvice);
    }
  }
}
