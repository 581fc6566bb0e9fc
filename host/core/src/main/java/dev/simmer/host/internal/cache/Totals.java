package dev.simmer.host.internal.cache;

/** What a {@link UsageCounter} had counted at one moment. */
public record Totals(
    long handOffs,
    long wakes,
    long requests,
    long refreshes,
    long cacheMisses,
    TokenCounts tokens,
    double refreshCost,
    double refreshSavings) {}
