package dev.simmer.cli;

import static java.util.Objects.requireNonNull;

import dev.simmer.cli.http.McpHttpPlugin;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.Setting;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.ttl.Model;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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

  private final McpHttpPlugin http = new McpHttpPlugin();
  private final List<ToolPlugin> ownPlugins = new ArrayList<>(List.of(http));
  private final List<Setting> imposed = new ArrayList<>();

  /** Gives every host that is built from now on a plugin, and settings that outrank the user's. */
  void add(ToolPlugin plugin, List<Setting> settings) {
    ownPlugins.add(plugin);
    imposed.addAll(settings);
  }

  Optional<Model> model() {
    return model.model();
  }

  /** Returns the section {@code mcp} as the latest host read it. */
  McpHttpPlugin.Values http() {
    return http.values();
  }

  StoreOptions store() {
    return store;
  }

  Host.Builder host(Console console) {
    return host(console, List.of());
  }

  /** Describes a host with further settings, which outrank the user's. */
  Host.Builder host(Console console, List<Setting> settings) {
    Path installed = Installation.installedPlugins(console);
    return host(console, Files.isDirectory(installed) ? List.of(installed) : List.of(), settings);
  }

  /** Describes a host that has these files or folders in place of the installed plugins. */
  Host.Builder host(Console console, List<Path> installed, List<Setting> settings) {
    // Check --model here, so that a bad value is an error even in a command that does not use it.
    var unused = model();
    Configuration.Builder configuration =
        Configuration.builder().environment(console.environment()).userFile();
    files.forEach(configuration::file);
    if (ttl != null) {
      configuration.set("promptCache.ttlSeconds", ttl, "--ttl");
    }
    Stream.concat(imposed.stream(), settings.stream())
        .forEach(
            setting ->
                configuration.set(
                    setting.key(), requireNonNull(setting.value()), setting.origin()));
    Host.Builder host =
        Host.builder()
            .configuration(configuration.build())
            .bundledPluginDirectory(Installation.bundledPlugins());
    ownPlugins.forEach(host::plugin);
    pluginDirectories.forEach(host::pluginDirectory);
    installed.forEach(host::pluginDirectory);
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
