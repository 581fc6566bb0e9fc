package dev.simmer.host.internal.cache;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** How long a session takes its cache to live, the budget that follows, and who said so. */
public record Lifetime(
    OptionalInt ttlSeconds, OptionalInt safeWaitSeconds, @Nullable String source) {}
