package dev.simmer.cli;

import dev.simmer.host.CacheLifetime;
import dev.simmer.host.Host;
import dev.simmer.ttl.CacheEnvironment;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import dev.simmer.ttl.PromptCache;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ttl",
    description = "Shows the prompt cache's lifetime, and for how long a call may block.",
    footer = "%nTry: simmer ttl --model anthropic/claude-sonnet-4-5")
final class TtlCommand implements Runnable {
  private final Console console;

  @Option(names = "--json", description = "Prints one JSON object.")
  private boolean json;

  @Mixin private final SessionOptions options = new SessionOptions();

  TtlCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    try (Host host = options.host(console).build()) {
      CacheLifetime lifetime = options.session(host).open().cacheLifetime();
      if (json) {
        console.print(asJson(lifetime));
        remark(lifetime).ifPresent(console::tell);
      } else {
        console.print(asText(lifetime));
        remark(lifetime).ifPresent(console::print);
      }
    }
  }

  private static String asJson(CacheLifetime lifetime) {
    return Json.object()
        .put("ttlSeconds", Json.orNull(lifetime.ttlSeconds()))
        .put("safeWaitSeconds", Json.orNull(lifetime.safeWaitSeconds()))
        .put("source", lifetime.source().orElse(null))
        .toString();
  }

  private static String asText(CacheLifetime lifetime) {
    return "Lifetime:  %s%nSafe wait: %s%nSource:    %s"
        .formatted(
            seconds(lifetime.ttlSeconds()),
            seconds(lifetime.safeWaitSeconds()),
            lifetime.source().orElse("none"));
  }

  private static String seconds(OptionalInt seconds) {
    return seconds.isPresent() ? seconds.getAsInt() + " s" : "none";
  }

  /**
   * Returns a note that says that short retention was assumed, if that matters, or why there is no
   * lifetime or budget.
   */
  private Optional<String> remark(CacheLifetime lifetime) {
    if (lifetime.source().isEmpty()) {
      return Optional.of(options.model().map(TtlCommand::whyNone).orElse("Give --model or --ttl."));
    }
    if (lifetime.safeWaitSeconds().isEmpty()) {
      return Optional.of(
          "The lifetime is within promptCache.safetyBufferSeconds, or"
              + " promptCache.cacheAwareTimeouts is false.");
    }
    CacheEnvironment env = CacheEnvironment.of(Map.of(), console.environment());
    return options
        .model()
        .filter(model -> lifetime.source().equals(Optional.of("resolver")))
        .filter(model -> PromptCache.isRetentionAssumed(model, env))
        .filter(TtlCommand::retentionMatters)
        .map(
            model ->
                "Short retention was assumed. If your client asks for long, give --retention long.");
  }

  private static boolean retentionMatters(Model model) {
    return !lifetimeUnder(CacheRetention.SHORT, model)
        .equals(lifetimeUnder(CacheRetention.LONG, model));
  }

  private static OptionalInt lifetimeUnder(CacheRetention retention, Model model) {
    return PromptCache.resolvePromptCacheTtlSeconds(model.toBuilder().retention(retention).build());
  }

  private static String whyNone(Model model) {
    if (model.api().isEmpty()) {
      return "The API of " + model.provider() + " is not known. Give --api or --ttl.";
    }
    return model.retention().equals(Optional.of(CacheRetention.NONE))
        ? "With retention none, nothing is cached."
        : "No lifetime is known for " + model + " on " + model.api() + ". Give --ttl.";
  }
}
