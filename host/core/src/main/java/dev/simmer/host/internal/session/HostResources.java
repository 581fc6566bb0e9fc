package dev.simmer.host.internal.session;

import dev.simmer.host.internal.cache.CacheResources;
import dev.simmer.host.internal.call.PastDurations;
import dev.simmer.host.internal.job.FinalWrites;
import dev.simmer.host.internal.job.JobSlots;
import dev.simmer.host.internal.output.LogDirectory;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.WaitPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What all of a host's sessions share.
 *
 * @param waitPolicy the embedder's choice, which holds unless a setting names another
 */
public record HostResources(
    HostClock clock,
    Map<String, String> environment,
    List<Path> privatePaths,
    LogDirectory logs,
    JobSlots slots,
    FinalWrites finalWrites,
    PastDurations pastDurations,
    WaitPolicy waitPolicy,
    CacheResources cache) {}
