package dev.simmer.host.internal.cache;

import dev.simmer.sdk.LifetimeResolver;
import dev.simmer.sdk.RefreshPolicy;
import java.util.Map;

/**
 * What the caches of all a host's sessions share.
 *
 * @param lifetimeResolver the embedder's choice, which holds unless a setting names another
 * @param refreshPolicy likewise
 */
public record CacheResources(
    Map<String, String> environment,
    LifetimeResolver lifetimeResolver,
    RefreshPolicy refreshPolicy,
    CacheWarnings warnings,
    LearnedDurations durations) {}
