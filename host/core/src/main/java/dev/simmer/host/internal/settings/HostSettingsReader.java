package dev.simmer.host.internal.settings;

import static dev.simmer.host.internal.settings.HostSettings.CACHE_POLICY;
import static dev.simmer.host.internal.settings.HostSettings.FIXED_POLICY;

import dev.simmer.host.internal.settings.HostSettings.Limits;
import dev.simmer.host.internal.settings.HostSettings.Notify;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The host's keys, with their defaults and ranges. */
public final class HostSettingsReader {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;
  private static final int GIB = 1 << 30;

  private final LayeredSettings settings;

  /** Creates a reader. */
  public HostSettingsReader(LayeredSettings settings) {
    this.settings = settings;
  }

  /** Reads every key, given the names that the loaded plugins have made available. */
  public HostSettings read(
      Collection<String> tools,
      Collection<String> waitPolicies,
      Collection<String> resolvers,
      Collection<String> refreshPolicies) {
    // The core does not use this key. Whoever opens a store reads it from Host.settings().
    integer("store.retentionDays", 7, 1, 36_500);
    return new HostSettings(
        optionalInteger("promptCache.ttlSeconds", 1),
        integer("promptCache.safetyBufferSeconds", 30, 0, Integer.MAX_VALUE),
        settings.read("promptCache.cacheAwareTimeouts", ValueType.flag(), true).orElseThrow(),
        cost("promptCache.readCost"),
        cost("promptCache.writeCost"),
        optionalInteger("promptCache.keepWarm.maxRefreshes", 0),
        settings.read("promptCache.keepWarm.policy", ValueType.oneOf(refreshPolicies), null),
        settings.read("promptCache.resolver", ValueType.oneOf(resolvers), null),
        waitPolicy(waitPolicies),
        integer("wait.seconds", 60, 1, Integer.MAX_VALUE),
        new SettingsSection(() -> settings, "events").choice("notify", Notify.WAKE),
        settings.read("tools.disabled", ValueType.oneOf(tools).inList(), List.of()).orElseThrow(),
        settings.read("tools.virtualThreads", ValueType.flag(), true).orElseThrow(),
        Duration.ofSeconds(integer("approval.timeoutSeconds", 3600, 1, Integer.MAX_VALUE)),
        settings.read("callbacks.url", ValueType.webAddress(), null),
        limits());
  }

  private Optional<String> waitPolicy(Collection<String> fromPlugins) {
    String key = "wait.policy";
    List<String> names =
        Stream.concat(Stream.of(CACHE_POLICY, FIXED_POLICY), fromPlugins.stream()).toList();
    return settings
        .read(key, ValueType.oneOf(names), CACHE_POLICY)
        .filter(name -> settings.isSet(key));
  }

  private Limits limits() {
    return new Limits(
        integer("limits.commandBytes", MIB, 1, GIB),
        integer("limits.messageBytes", 8 * MIB, KIB, GIB),
        integer("limits.resultChars", 30_000, 1_000, 100_000_000),
        integer("limits.attachmentBytes", 3 * MIB, 0, GIB),
        integer("limits.sessionJobs", 64, 1, Integer.MAX_VALUE),
        integer("limits.hostJobs", 1_024, 1, Integer.MAX_VALUE),
        integer("limits.parkedJobs", 1_000, 1, Integer.MAX_VALUE),
        integer("limits.finishedJobs", 200, 1, Integer.MAX_VALUE),
        whole("limits.jobLogBytes", 64 * MIB, 4 * KIB, Long.MAX_VALUE),
        whole("limits.totalLogBytes", GIB, 4 * KIB, Long.MAX_VALUE));
  }

  private int integer(String key, int fallback, int minimum, int maximum) {
    return Math.toIntExact(whole(key, fallback, minimum, maximum));
  }

  private long whole(String key, long fallback, long minimum, long maximum) {
    return settings.read(key, ValueType.whole(minimum, maximum), fallback).orElseThrow();
  }

  private OptionalInt optionalInteger(String key, int minimum) {
    return settings.read(key, ValueType.whole(minimum, Integer.MAX_VALUE), null).stream()
        .mapToInt(Math::toIntExact)
        .findAny();
  }

  private OptionalDouble cost(String key) {
    return settings.read(key, ValueType.positive(), null).stream()
        .mapToDouble(Double::doubleValue)
        .findAny();
  }
}
