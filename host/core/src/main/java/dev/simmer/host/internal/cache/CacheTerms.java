package dev.simmer.host.internal.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.plugins.Generation;
import dev.simmer.host.internal.settings.HostSettings;
import dev.simmer.host.internal.toolbox.ContextLoader;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.sdk.LifetimeResolver;
import dev.simmer.sdk.RefreshPolicy;
import dev.simmer.ttl.CacheEnvironment;
import dev.simmer.ttl.CachePrices;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import dev.simmer.ttl.PromptCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The terms of a session's prompt cache: its model, lifetime, budget, prices and policy. */
public final class CacheTerms {
  private static final Logger LOG = LoggerFactory.getLogger(CacheTerms.class);

  final CacheWarnings warnings;
  final LearnedDurations durations;

  private final CacheEnvironment environment;
  private final OptionalInt inheritedBudget;

  @GuardedBy("this")
  private final Map<Model, Integer> reportedTiers = new HashMap<>();

  private final LifetimeResolver defaultResolver;
  private final RefreshPolicy defaultPolicy;

  @GuardedBy("this")
  private HostSettings settings;

  @GuardedBy("this")
  private LifetimeResolver resolver;

  @GuardedBy("this")
  private RefreshPolicy policy;

  @GuardedBy("this")
  private @Nullable Model selected;

  @GuardedBy("this")
  private @Nullable Model assumed;

  @GuardedBy("this")
  private @Nullable Model model;

  private volatile Lifetime lifetime;

  private record Query(
      String api, String provider, String modelId, String baseUrl, OptionalInt builtIn)
      implements LifetimeResolver.Request {}

  public CacheTerms(
      CacheResources host,
      @Nullable Model chosen,
      Map<String, String> providerEnvironment,
      boolean inheritBudget,
      Generation generation) {
    environment = CacheEnvironment.of(providerEnvironment, host.environment());
    Integer inherited =
        Ints.tryParse(host.environment().getOrDefault(Toolbox.BUDGET_VARIABLE, "").strip());
    inheritedBudget =
        inheritBudget && inherited != null && inherited > 0
            ? OptionalInt.of(inherited)
            : OptionalInt.empty();
    selected = chosen;
    model = selected;
    warnings = host.warnings();
    durations = host.durations();
    defaultResolver = host.lifetimeResolver();
    defaultPolicy = host.refreshPolicy();
    settings = generation.settings();
    resolver = resolverOf(generation);
    policy = policyOf(generation);
    lifetime = workOutLifetime();
  }

  public Lifetime lifetime() {
    return lifetime;
  }

  synchronized void reconfigure(Generation generation) {
    settings = generation.settings();
    resolver = resolverOf(generation);
    policy = policyOf(generation);
    lifetime = workOutLifetime();
  }

  /** Selects a model, and returns whether it is another one, whose cache starts cold. */
  synchronized boolean select(Model chosen) {
    selected = chosen;
    return use(withAssumedRetention(chosen));
  }

  /** Notes the model that a client says it uses; returns what {@link #select} does. */
  synchronized boolean assume(Model client) {
    assumed = client;
    return use(selected == null ? client : withAssumedRetention(selected));
  }

  @GuardedBy("this")
  private Model withAssumedRetention(Model chosen) {
    return chosen.retention().isPresent() || assumed == null
        ? chosen
        : assumed
            .retention()
            .map(asked -> chosen.toBuilder().retention(asked).build())
            .orElse(chosen);
  }

  @GuardedBy("this")
  private boolean use(Model next) {
    boolean changed = !next.equals(model);
    if (changed) {
      model = next;
      lifetime = workOutLifetime();
    }
    return changed;
  }

  Optional<Duration> budget() {
    OptionalInt seconds = lifetime.safeWaitSeconds();
    return seconds.isPresent()
        ? Optional.of(Duration.ofSeconds(seconds.getAsInt()))
        : Optional.empty();
  }

  /** Returns the prices that are set, or else those that are listed for the model. */
  synchronized Optional<TokenPrices> prices() {
    Optional<CachePrices> listed =
        model == null || lifetime.ttlSeconds().isEmpty()
            ? Optional.empty()
            : PromptCache.prices(model, lifetime.ttlSeconds().getAsInt());
    double read = settings.readCost().orElse(listed.map(CachePrices::read).orElse(Double.NaN));
    double write = settings.writeCost().orElse(listed.map(CachePrices::write).orElse(Double.NaN));
    return Double.isNaN(read + write)
        ? Optional.empty()
        : Optional.of(new TokenPrices(read, write));
  }

  /**
   * Returns whether the provider caches each prompt whole without saying so. One that needs markers
   * or charges for writes reports what it has written.
   */
  synchronized boolean cachesSilently() {
    return model != null
        && !PromptCache.usesAnthropicCacheControl(model)
        && !model.api().startsWith("bedrock")
        && prices().filter(prices -> prices.write() > 1).isEmpty();
  }

  synchronized RefreshPolicy refreshPolicy() {
    return policy;
  }

  synchronized int maxRefreshesInARow() {
    return settings.maxRefreshes().orElse(Integer.MAX_VALUE);
  }

  synchronized Duration safetyBuffer() {
    return Duration.ofSeconds(settings.safetyBufferSeconds());
  }

  synchronized @Nullable Model model() {
    return model;
  }

  /** Notes the tier that the provider says it wrote for a model. */
  synchronized void wroteTier(@Nullable Model used, int seconds) {
    if (!Objects.equals(reportedTiers.put(used, seconds), seconds)) {
      lifetime = workOutLifetime();
    }
  }

  private LifetimeResolver resolverOf(Generation generation) {
    return generation
        .settings()
        .lifetimeResolver()
        .map(generation.lifetimeResolvers()::get)
        .orElse(defaultResolver);
  }

  private RefreshPolicy policyOf(Generation generation) {
    return generation
        .settings()
        .refreshPolicy()
        .map(generation.refreshPolicies()::get)
        .orElse(defaultPolicy);
  }

  @GuardedBy("this")
  private Lifetime workOutLifetime() {
    Integer reported = reportedTiers.get(model);
    if (settings.ttlSeconds().isPresent()) {
      return of(settings.ttlSeconds(), "setting");
    } else if (reported != null) {
      return of(OptionalInt.of(reported), "reported");
    } else if (model != null) {
      return of(resolve(model), "resolver");
    }
    boolean inherits = inheritedBudget.isPresent() && settings.cacheAwareTimeouts();
    return inherits
        ? new Lifetime(OptionalInt.empty(), inheritedBudget, "inherited")
        : new Lifetime(OptionalInt.empty(), OptionalInt.empty(), null);
  }

  @GuardedBy("this")
  private Lifetime of(OptionalInt ttl, String source) {
    long budget = (long) ttl.orElse(0) - settings.safetyBufferSeconds();
    boolean usable = budget >= 1 && settings.cacheAwareTimeouts();
    return new Lifetime(
        ttl,
        usable ? OptionalInt.of((int) budget) : OptionalInt.empty(),
        ttl.isPresent() ? source : null);
  }

  @GuardedBy("this")
  private OptionalInt resolve(Model asked) {
    // A client gets a long retention only by asking. To assume it would block past the cache's end.
    Model stated =
        PromptCache.isRetentionAssumed(asked, environment)
            ? asked.toBuilder().retention(CacheRetention.SHORT).build()
            : asked;
    OptionalInt builtIn = PromptCache.resolvePromptCacheTtlSeconds(stated, environment);
    Query query = new Query(asked.api(), asked.provider(), asked.id(), asked.baseUrl(), builtIn);
    LifetimeResolver chosen = resolver;
    try {
      return requireNonNull(ContextLoader.call(chosen, () -> chosen.resolveSeconds(query)));
    } catch (Throwable e) {
      LOG.warn("The lifetime resolver failed for {}: {}", asked, e.toString());
      return OptionalInt.empty();
    }
  }
}
