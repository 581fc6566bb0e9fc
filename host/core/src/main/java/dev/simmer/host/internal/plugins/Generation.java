package dev.simmer.host.internal.plugins;

import static java.util.Comparator.comparing;

import dev.simmer.host.config.PluginStatus;
import dev.simmer.host.config.Setting;
import dev.simmer.host.internal.settings.HostSettings;
import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.LifetimeResolver;
import dev.simmer.sdk.PromptSection;
import dev.simmer.sdk.RefreshPolicy;
import dev.simmer.sdk.RemoteLauncher;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.WaitPolicy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The settings and plugins that were loaded together, at start-up or at one reload. Immutable and
 * thread-safe. Lists are in the order of the plugins' ids, so that the prompt does not depend on
 * the order of loading.
 *
 * <p>A generation counts its references, because running jobs go on using it after a reload. It
 * starts with one, and closes its plugins when the last is released.
 */
public final class Generation {
  private final AtomicInteger references = new AtomicInteger(1);
  private final PluginSet plugins;
  private final HostSettings settings;
  private final List<Setting> describedSettings;
  private final List<PluginStatus> statuses;
  private final SortedMap<String, RegisteredTool<?>> tools;
  private final List<ToolHook> hooks;
  private final List<PromptSection> promptSections;
  private final List<SessionListener> listeners;
  private final Map<String, WaitPolicy> waitPolicies;
  private final Map<String, LifetimeResolver> lifetimeResolvers;
  private final Map<String, RefreshPolicy> refreshPolicies;
  private final Map<String, Tool<Map<String, String>>> resumers;
  private final List<CommandWrapper> commandWrappers;
  private final Map<String, RemoteLauncher> launchers;
  private final Map<String, String> addedVariables;
  private final List<Predicate<String>> maskedVariables;
  private final Set<String> secrets;
  private final List<Predicate<String>> hiddenVariables;

  Generation(
      PluginSet plugins,
      List<PluginStatus> failures,
      HostSettings settings,
      List<Setting> describedSettings) {
    this.plugins = plugins;
    this.settings = settings;
    this.describedSettings = describedSettings;
    statuses =
        Stream.concat(
                plugins.stream().map(p -> p.status(settings.disabledTools())), failures.stream())
            .sorted(comparing(PluginStatus::id))
            .toList();
    NavigableMap<String, RegisteredTool<?>> enabled = plugins.named(each -> each.tools);
    settings.disabledTools().forEach(enabled::remove);
    tools = Collections.unmodifiableNavigableMap(enabled);
    hooks = plugins.listed(each -> each.hooks);
    promptSections = plugins.listed(each -> each.promptSections);
    listeners = plugins.listed(each -> each.listeners);
    waitPolicies = Collections.unmodifiableMap(plugins.named(each -> each.waitPolicies));
    lifetimeResolvers = Collections.unmodifiableMap(plugins.named(each -> each.lifetimeResolvers));
    refreshPolicies = Collections.unmodifiableMap(plugins.named(each -> each.refreshPolicies));
    resumers = plugins.named(each -> each.resumers);
    commandWrappers = plugins.listed(each -> each.commandWrappers);
    launchers = plugins.named(each -> each.launchers);
    addedVariables = Collections.unmodifiableMap(plugins.named(each -> each.variables));
    maskedVariables = plugins.listed(each -> each.maskedVariables);
    secrets = Set.copyOf(plugins.listed(each -> each.secrets));
    hiddenVariables = plugins.listed(each -> each.hiddenVariables);
  }

  public HostSettings settings() {
    return settings;
  }

  /** Returns every key of the host and the plugins, sorted, with its value and origin. */
  public List<Setting> describeSettings() {
    return describedSettings;
  }

  /** Returns every plugin that was found, loaded or not. */
  public List<PluginStatus> statuses() {
    return statuses;
  }

  /** Returns the plugins' tools by name, without those in {@code tools.disabled}. */
  public SortedMap<String, RegisteredTool<?>> tools() {
    return tools;
  }

  public List<ToolHook> hooks() {
    return hooks;
  }

  public List<PromptSection> promptSections() {
    return promptSections;
  }

  public List<SessionListener> listeners() {
    return listeners;
  }

  public Map<String, WaitPolicy> waitPolicies() {
    return waitPolicies;
  }

  public Map<String, LifetimeResolver> lifetimeResolvers() {
    return lifetimeResolvers;
  }

  public Map<String, RefreshPolicy> refreshPolicies() {
    return refreshPolicies;
  }

  public Optional<Tool<Map<String, String>>> resumer(String tool) {
    return Optional.ofNullable(resumers.get(tool));
  }

  public List<CommandWrapper> commandWrappers() {
    return commandWrappers;
  }

  public Optional<RemoteLauncher> launcher(String name) {
    return Optional.ofNullable(launchers.get(name));
  }

  public List<Path> privatePaths() {
    return plugins.listed(each -> each.privatePaths);
  }

  public Map<String, String> addedVariables() {
    return addedVariables;
  }

  /** Returns whether any plugin takes this variable's value for a secret. */
  public boolean masks(String variable) {
    return maskedVariables.stream().anyMatch(names -> names.test(variable));
  }

  /** Returns the values to mask, none of them empty. */
  public Set<String> secrets() {
    return secrets;
  }

  /** Returns whether any plugin keeps this variable from child processes. */
  public boolean hides(String variable) {
    return hiddenVariables.stream().anyMatch(names -> names.test(variable));
  }

  /** Takes a reference; throws {@link IllegalStateException} if the last one is already gone. */
  public void retain() {
    change(1);
  }

  /** Gives a reference back. The last one runs the plugins' closing code, on this thread. */
  public void release() {
    if (change(-1) == 0) {
      plugins.close();
    }
  }

  private int change(int step) {
    int before = references.getAndUpdate(count -> count == 0 ? 0 : count + step);
    if (before == 0) {
      throw new IllegalStateException("This generation of plugins is closed");
    }
    return before + step;
  }
}
