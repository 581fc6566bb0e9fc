package dev.simmer.host.internal.plugins;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.host.config.Setting;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.settings.HostSettings;
import dev.simmer.host.internal.settings.HostSettingsReader;
import dev.simmer.host.internal.settings.LayeredSettings;
import dev.simmer.host.internal.settings.PluginRules;
import dev.simmer.sdk.ToolPlugin;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to load the settings and the plugins into a {@link Generation}. It decides whether a
 * plugin that fails is only left out, or fails the whole load.
 */
final class Load {
  private final LayeredSettings settings;
  private final Map<String, String> environment;
  private final PluginRules rules;
  private final Set<String> rulesKeys;
  private final Set<String> reservedToolNames;
  private final KeptLoaders kept;
  private final PluginSet plugins;
  private final List<PluginStatus> failures = new ArrayList<>();

  /** The sections that each plugin had read when it failed, by its source. */
  private final Map<String, Set<String>> sectionsRead = new HashMap<>();

  private @Nullable GenerationManager manager;

  Load(Configuration configuration, Set<String> reservedToolNames, KeptLoaders kept) {
    this.settings = new LayeredSettings(configuration);
    this.environment = configuration.environment();
    this.rules = new PluginRules(settings);
    this.rulesKeys = settings.keys();
    this.reservedToolNames = reservedToolNames;
    this.kept = kept;
    this.plugins = new PluginSet(reservedToolNames);
  }

  /** Adds a plugin that the embedding program passed in. If it fails, the load fails. */
  void add(ToolPlugin instance) {
    PluginIdentity identity = PluginIdentity.of(instance);
    Registration registration = new Registration(settings, environment);
    try {
      instance.register(registration);
      plugins.add(new LoadedPlugin(identity, registration));
    } catch (Throwable thrown) {
      registration.close();
      throw thrown instanceof ConfigurationException wrongSetting
          ? wrongSetting
          : new ConfigurationException(sentence(failure(identity, thrown)), thrown);
    } finally {
      registration.seal();
    }
  }

  /** Adds the plugins from disk, or records why not. Of one id, the newest that works is kept. */
  void addAll(List<PluginSource> sources) {
    Deque<Candidate> waiting = new ArrayDeque<>(Candidate.newestFirst(sources));
    try {
      while (!waiting.isEmpty()) {
        add(waiting.remove());
      }
    } finally {
      waiting.forEach(Candidate::discard);
    }
    for (PluginStatus failure : failures) {
      failIfReliedOn(failure, requireNonNull(sectionsRead.get(failure.source())));
    }
  }

  private void add(Candidate candidate) {
    PluginSource source = candidate.source();
    PluginIdentity identity = PluginIdentity.guess(source);
    Registration registration = new Registration(settings, environment);
    Set<String> keysBefore = settings.keys();
    try {
      PluginFiles files = candidate.files();
      identity = PluginIdentity.of(files);
      PluginCode code = admit(files);
      registration.onClose(code);
      identity = PluginIdentity.of(code.files());
      register(code, registration);
      plugins.add(new LoadedPlugin(identity, registration));
      kept.keepIfAsked(code);
    } catch (Throwable thrown) {
      // Describe it first: a plugin's exception may need its class loader to build a message.
      PluginStatus failure = failure(identity, thrown);
      MaskedLogger.of(Load.class).debug("{} did not load", source.path(), thrown);
      registration.close();
      if (thrown instanceof ConfigurationException wrongSetting) {
        throw wrongSetting;
      }
      settings.retainKeys(keysBefore);
      failures.add(failure);
      sectionsRead.put(failure.source(), registration.sections);
    } finally {
      registration.seal();
    }
  }

  /** Returns the plugin's class loader, which from then on owns its files. */
  private PluginCode admit(PluginFiles files) throws IOException {
    PluginCode code = null;
    try {
      Optional<PluginIdentity> namesake = plugins.find(files.id());
      if (namesake.isPresent()) {
        throw new PluginProblem("its id is taken by " + namesake.get().source());
      }
      Optional<PluginCode> running = kept.find(files.id());
      checkTrusted(running.map(PluginCode::files).orElse(files));
      if (running.isPresent()) {
        return running.get().retain();
      }
      code = manager().define(files);
      return code;
    } finally {
      if (code == null) {
        files.discard();
      }
    }
  }

  private void checkTrusted(PluginFiles files) throws IOException {
    if (files.source().bundled() || rules.trusted().isEmpty()) {
      return;
    }
    Optional<String> hash = files.sha256();
    if (hash.isEmpty()) {
      throw new PluginProblem("a folder has no SHA-256 for plugins.trusted to list; zip it");
    }
    if (!rules.trusted().get().contains(hash.get())) {
      throw new PluginProblem("its SHA-256, " + hash.get() + ", is not in plugins.trusted");
    }
  }

  private void register(PluginCode code, Registration registration)
      throws IOException, ReflectiveOperationException {
    GenerationManager starter = manager();
    String id = code.files().id();
    registration.onClose(() -> starter.unloadPlugin(id));
    Thread thread = Thread.currentThread();
    ClassLoader hostLoader = thread.getContextClassLoader();
    // Libraries find their services through the context loader, and must not find the host's.
    thread.setContextClassLoader(code);
    try {
      starter.start(code).forEach(extension -> extension.register(registration));
    } finally {
      thread.setContextClassLoader(hostLoader);
    }
  }

  // The manager is made on first use, so that a host whose plugins are all objects never starts
  // pf4j.
  private GenerationManager manager() {
    if (manager == null) {
      manager = new GenerationManager();
    }
    return manager;
  }

  /**
   * Fails the load if the plugin is required or has settings. Otherwise a guard that is broken
   * would leave commands unchecked.
   */
  private void failIfReliedOn(PluginStatus failure, Set<String> sections) {
    if (plugins.find(failure.id()).isPresent()) {
      return;
    }
    if (rules.requires(failure.id())) {
      throw new ConfigurationException(sentence(failure) + "; plugins.required lists it");
    }
    Optional<Setting> setting =
        Stream.concat(Stream.of(failure.id()), sections.stream())
            .flatMap(section -> settings.anyIn(section).stream())
            .findFirst();
    if (setting.isPresent()) {
      throw new ConfigurationException(
          sentence(failure) + "; it has settings, in " + setting.get().origin());
    }
  }

  /** Ends the load if a plugin of the earlier generation is gone because it is now broken. */
  void checkNothingBrokeSince(List<PluginStatus> earlier) {
    List<String> lost =
        earlier.stream()
            .filter(status -> status.loaded() && plugins.find(status.id()).isEmpty())
            .map(PluginStatus::id)
            .toList();
    for (PluginStatus failure : failures) {
      // The id of a corrupt file is unknown, so any new failure may be the missing plugin's file.
      boolean failedBefore =
          earlier.stream().anyMatch(old -> !old.loaded() && old.source().equals(failure.source()));
      if (lost.contains(failure.id()) || (!lost.isEmpty() && !failedBefore)) {
        throw new ConfigurationException(sentence(failure));
      }
    }
  }

  /** Checks the settings against what has loaded, and hands the plugins to a generation. */
  Generation finish() {
    Set<String> toolNames = new TreeSet<>(reservedToolNames);
    toolNames.addAll(plugins.named(each -> each.tools).keySet());
    try {
      rules.checkRequired(plugins.ids());
      Set<String> pluginKeys = Sets.difference(settings.keys(), rulesKeys);
      HostSettings host =
          new HostSettingsReader(settings)
              .read(
                  toolNames,
                  plugins.named(each -> each.waitPolicies).keySet(),
                  plugins.named(each -> each.lifetimeResolvers).keySet(),
                  plugins.named(each -> each.refreshPolicies).keySet());
      for (String ignored : settings.rejectUnknownKeys(pluginKeys)) {
        // The section may hold the rules of a plugin that is there, but broken.
        if (failures.stream().anyMatch(failure -> plugins.find(failure.id()).isEmpty())) {
          throw new ConfigurationException(ignored);
        }
        MaskedLogger.of(Load.class).warn(ignored);
      }
      // The host's own values are numbers and names, and front ends read them from this listing.
      List<Setting> listing =
          settings.describe().stream()
              .map(one -> pluginKeys.contains(one.key()) ? settings.secrets().mask(one) : one)
              .toList();
      return new Generation(plugins, failures.stream().map(this::masked).toList(), host, listing);
    } catch (ConfigurationException e) {
      if (failures.isEmpty()) {
        throw e;
      }
      // An unknown key or name may belong to a plugin that failed, so name those failures too.
      String others = failures.stream().map(Load::sentence).collect(joining("; "));
      throw new ConfigurationException(e.getMessage() + " [" + others + "]", e);
    }
  }

  /** Returns an error of this load without the secrets that plugins have named so far. */
  ConfigurationException masked(ConfigurationException error) {
    return settings.secrets().mask(error);
  }

  private PluginStatus masked(PluginStatus failure) {
    String problem = settings.secrets().mask(failure.problem().orElseThrow());
    return PluginStatus.ofFailed(failure.id(), failure.version(), failure.source(), problem);
  }

  /** Closes whatever has loaded so far. */
  void abandon() {
    plugins.close();
  }

  private static PluginStatus failure(PluginIdentity plugin, Throwable thrown) {
    return PluginStatus.ofFailed(
        plugin.id(), plugin.version(), plugin.source(), PluginProblem.describe(thrown));
  }

  private static String sentence(PluginStatus failure) {
    return "%s: the plugin %s did not load: %s"
        .formatted(failure.source(), failure.id(), failure.problem().orElseThrow());
  }
}
