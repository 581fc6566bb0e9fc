package dev.simmer.host;

import dev.simmer.host.internal.cache.Lifetime;
import dev.simmer.sdk.ExtensionContext;
import java.util.Optional;
import java.util.OptionalInt;

/** How long a session takes its prompt cache to live, and why. Immutable. */
public final class CacheLifetime {
  private final Lifetime lifetime;

  CacheLifetime(Lifetime lifetime) {
    this.lifetime = lifetime;
  }

  /** Returns the lifetime, if it is known. An inherited budget comes without one. */
  public OptionalInt ttlSeconds() {
    return lifetime.ttlSeconds();
  }

  /** Returns the budget; see {@link ExtensionContext#getPromptCacheSafeWaitSeconds()}. */
  public OptionalInt safeWaitSeconds() {
    return lifetime.safeWaitSeconds();
  }

  /**
   * Returns where the figures come from: {@code setting}, {@code reported} (by the provider),
   * {@code resolver} or {@code inherited}. Empty if there are none.
   */
  public Optional<String> source() {
    return Optional.ofNullable(lifetime.source());
  }

  @Override
  public String toString() {
    return "ttlSeconds=%s, safeWaitSeconds=%s, source=%s"
        .formatted(ttlSeconds(), safeWaitSeconds(), lifetime.source());
  }
}
