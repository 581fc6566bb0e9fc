package dev.simmer.cli;

import dev.simmer.cli.rules.ApplicationRules;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.Setting;
import dev.simmer.ttl.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that all commands with a host share. */
final class SessionOptions {
  @Mixin private final ModelOptions model = new ModelOptions();

  @Option(
      names = "--ttl",
      paramLabel = "SECONDS",
      description = "The cache's lifetime, instead of the model's. The budget is 30 s less.")
  private @Nullable String ttl;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A settings file. May be repeated.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description = "A directory of plugins, beside the bundled ones. May be repeated.")
  private List<Path> pluginDirectories = new ArrayList<>();

  @Mixin private final StoreOptions store = new StoreOptions();

  private @Nullable ApplicationRules rules;
  private List<Setting> imposed = List.of();

  /** Has every host that is built from these options apply a coding agent's rules. */
  void follow(ApplicationRules applicationRules, Console console) throws IOException {
    imposed = applicationRules.sandboxSettings(() -> settings(console));
    rules = applicationRules;
  }

  Optional<Model> model() {
    return model.model();
  }

  StoreOptions store() {
    return store;
  }

  Host.Builder host(Console console) {
    // Check --model here, so that a bad value is an error even in a command that does not use it.
    var unused = model();
    Configuration.Builder configuration =
        Configuration.builder().environment(console.environment()).userFile();
    files.forEach(configuration::file);
    if (ttl != null) {
      configuration.set("promptCache.ttlSeconds", ttl, "--ttl");
    }
    imposed.forEach(setting -> configuration.set(setting.key(), setting.value(), setting.origin()));
    Host.Builder host = Host.builder();
    if (rules != null) {
      host.plugin(rules);
    }
    host.configuration(configuration.build())
            .bundledPluginDirectory(Path.of(System.getProperty("simmer.home"), "plugins"));
    pluginDirectories.forEach(host::pluginDirectory);
    return host;
  }

  List<Setting> settings(Console console) {
    try (Host host = host(console).build()) {
      return host.settings();
    }
  }

  Session.Builder session(Host host) {
    Session.Builder session = host.newSession().inheritBudget();
    model().ifPresent(session::model);
    try {
      return store.isGiven() ? session.id(store.session()) : session;
    } catch (IllegalArgumentException e) {
      throw new UsageException("--session: " + e.getMessage());
    }
  }
}
