package dev.simmer.host.internal.plugins;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.internal.output.masking.LoggedSecrets;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.schema.ArgumentBinder;
import dev.simmer.host.internal.settings.LayeredSettings;
import dev.simmer.host.internal.settings.SettingsSection;
import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.LifetimeResolver;
import dev.simmer.sdk.PromptSection;
import dev.simmer.sdk.RefreshPolicy;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.RemoteLauncher;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.WaitPolicy;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one plugin registers. It is kept apart, so that a plugin that fails leaves nothing behind.
 */
final class Registration implements Registry {
  final Map<String, RegisteredTool<?>> tools = new TreeMap<>();
  final Map<String, WaitPolicy> waitPolicies = new TreeMap<>();
  final Map<String, LifetimeResolver> lifetimeResolvers = new TreeMap<>();
  final Map<String, RefreshPolicy> refreshPolicies = new TreeMap<>();
  final Map<String, Tool<Map<String, String>>> resumers = new TreeMap<>();
  final Map<String, RemoteLauncher> launchers = new TreeMap<>();
  final Map<String, String> variables = new TreeMap<>();
  final List<CommandWrapper> commandWrappers = new ArrayList<>();
  final List<Predicate<String>> maskedVariables = new ArrayList<>();
  final List<Path> privatePaths = new ArrayList<>();
  final List<ToolHook> hooks = new ArrayList<>();
  final List<PromptSection> promptSections = new ArrayList<>();
  final List<SessionListener> listeners = new ArrayList<>();
  final List<String> secrets = new ArrayList<>();
  final List<Predicate<String>> hiddenVariables = new ArrayList<>();
  final Set<String> sections = new LinkedHashSet<>();

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final LayeredSettings settings;
  private final Map<String, String> environment;
  private volatile @Nullable Thread registeringThread = Thread.currentThread();

  Registration(LayeredSettings settings, Map<String, String> environment) {
    this.settings = settings;
    this.environment = environment;
  }

  @Override
  public <A> void addTool(ToolSpec<A> spec, Tool<A> tool) {
    ArgumentBinder<A> binder;
    try {
      binder = ArgumentBinder.of(spec);
    } catch (IllegalArgumentException e) {
      throw new PluginProblem("the tool " + spec.name() + " is not valid: " + e.getMessage(), e);
    }
    put(
        tools,
        "tool",
        spec.name(),
        new RegisteredTool<>(spec, requireNonNull(tool, "tool"), binder));
  }

  @Override
  public void addHook(ToolHook hook) {
    add(hooks, hook);
  }

  @Override
  public void addPromptSection(PromptSection section) {
    add(promptSections, section);
  }

  @Override
  public void addListener(SessionListener listener) {
    add(listeners, listener);
  }

  @Override
  public void addWaitPolicy(String name, WaitPolicy policy) {
    put(waitPolicies, "wait policy", name, policy);
  }

  @Override
  public void addLifetimeResolver(String name, LifetimeResolver resolver) {
    put(lifetimeResolvers, "lifetime resolver", name, resolver);
  }

  @Override
  public void addRefreshPolicy(String name, RefreshPolicy policy) {
    put(refreshPolicies, "refresh policy", name, policy);
  }

  @Override
  public void maskSecret(String value) {
    if (!value.isEmpty()) {
      add(secrets, value);
      settings.secrets().add(value);
      LoggedSecrets.add(value);
    }
  }

  @Override
  public void hideVariables(Predicate<String> names) {
    add(hiddenVariables, names);
  }

  @Override
  public void maskVariables(Predicate<String> names) {
    add(maskedVariables, names);
    environment().entrySet().stream()
        .filter(variable -> names.test(variable.getKey()))
        .forEach(variable -> maskSecret(variable.getValue()));
  }

  @Override
  public void addVariables(Map<String, String> added) {
    checkOpen();
    variables.putAll(Map.copyOf(added));
  }

  @Override
  public void addCommandWrapper(CommandWrapper wrapper) {
    add(commandWrappers, wrapper);
  }

  @Override
  public void addLauncher(String name, RemoteLauncher launcher) {
    put(launchers, "launcher", name, launcher);
  }

  @Override
  public void addResumer(String tool, Tool<Map<String, String>> resumer) {
    put(resumers, "resumer", tool, resumer);
  }

  @Override
  public <T> Function<ExtensionContext, T> sessionState(Function<ExtensionContext, T> factory) {
    SessionState<T> state = new SessionState<>(requireNonNull(factory));
    onClose(state);
    return state;
  }

  @Override
  public void addPrivatePath(Path path) {
    add(privatePaths, path.toAbsolutePath());
  }

  @Override
  public Settings settings(String section) {
    checkOpen();
    sections.add(requireNonNull(section, "section"));
    return new SettingsSection(
        () -> {
          checkOpen();
          return settings;
        },
        section,
        this::maskSecret,
        variable -> hideVariables(variable::equals));
  }

  @Override
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public void onClose(AutoCloseable resource) {
    checkOpen();
    resources.push(resource);
  }

  private <T> void add(List<T> list, T item) {
    checkOpen();
    list.add(requireNonNull(item));
  }

  private <T> void put(Map<String, T> map, String kind, String name, T item) {
    checkOpen();
    if (map.putIfAbsent(name, requireNonNull(item, kind)) != null) {
      throw new PluginProblem("it adds the " + kind + " " + name + " twice");
    }
  }

  private void checkOpen() {
    if (!Thread.currentThread().equals(registeringThread)) {
      throw new IllegalStateException(
          "Use the registry and its settings only in ToolPlugin.register, on its thread");
    }
  }

  /** Refuses whatever is registered or read from now on. */
  void seal() {
    registeringThread = null;
  }

  /** Closes the resources, the latest first. One that fails does not stop the others. */
  void close() {
    while (!resources.isEmpty()) {
      closeQuietly(resources.pop());
    }
    secrets.forEach(LoggedSecrets::remove);
  }

  static void closeQuietly(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception | LinkageError e) {
      MaskedLogger.of(Registration.class).warn("A plugin failed to close", e);
    }
  }
}
