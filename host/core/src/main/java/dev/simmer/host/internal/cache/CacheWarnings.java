package dev.simmer.host.internal.cache;

import dev.simmer.ttl.Model;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the operator of a set-up that wastes the cache. A host gives each warning once for a model,
 * however many sessions share the fault.
 */
public final class CacheWarnings {
  private static final Logger LOG = LoggerFactory.getLogger(CacheWarnings.class);

  private final Set<String> given = ConcurrentHashMap.newKeySet();

  void mostlyUncached(@Nullable Model model, PromptSize prompt, String advice) {
    if (given.add(name(model) + advice)) {
      LOG.warn(
          "Most of the prompt to {} is not being cached ({} of {} tokens), so each request pays the"
              + " full price for it. {}",
          name(model),
          prompt.uncached(),
          prompt.cached() + prompt.uncached(),
          advice);
    }
  }

  void cacheUnreported(@Nullable Model model) {
    once(
        "The usage reported for %s does not count cached tokens, so Simmer cannot tell whether a"
                .formatted(name(model))
            + " refresh pays. Report them with Usage.withCache.");
  }

  void pricesUnknown(@Nullable Model model) {
    once(
        "The cache prices of %s are not known, so Simmer cannot tell whether a refresh pays. Set"
                .formatted(name(model))
            + " promptCache.readCost and promptCache.writeCost.");
  }

  private void once(String warning) {
    if (given.add(warning)) {
      LOG.warn("{}", warning);
    }
  }

  private static String name(@Nullable Model model) {
    return model == null ? "the model" : model.toString();
  }
}
