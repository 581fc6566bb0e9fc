package dev.simmer.host.internal.toolbox;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.plugins.Generation;
import dev.simmer.host.internal.plugins.RegisteredTool;
import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Launch;
import dev.simmer.sdk.PromptSection;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.ToolSpec.Trait;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;

/** One generation of plugins and settings, as one session uses it. Immutable. */
public final class Toolbox {
  /** The variable that tells a child process the budget. */
  public static final String BUDGET_VARIABLE = "PI_PROMPT_CACHE_SAFE_WAIT_SECONDS";

  /** The name of the host's own tool. */
  public static final String JOBS = "jobs";

  private static final Logger LOG = MaskedLogger.of(Toolbox.class);

  private final Generation generation;
  private final Map<String, String> environment;
  private final SessionScope scope;
  private final SortedMap<String, RegisteredTool<?>> tools;
  private final Secrets secrets;
  private final Map<OptionalInt, Map<String, String>> childEnvironments = new ConcurrentHashMap<>();

  public Toolbox(
      Generation generation,
      RegisteredTool<?> jobsTool,
      Map<String, String> environment,
      SessionScope scope) {
    this.generation = generation;
    this.scope = scope;
    this.environment = environment;
    tools = new TreeMap<>(generation.tools());
    if (!generation.settings().disabledTools().contains(JOBS)) {
      tools.put(JOBS, jobsTool);
    }
    tools.keySet().removeIf(scope.tools().negate());
    secrets = scope.secretsWith(generation);
  }

  public Generation generation() {
    return generation;
  }

  public Secrets secrets() {
    return secrets;
  }

  /** Returns the tools in order of name. */
  public Collection<RegisteredTool<?>> tools() {
    return Collections.unmodifiableCollection(tools.values());
  }

  public Optional<RegisteredTool<?>> tool(String name) {
    return Optional.ofNullable(tools.get(name));
  }

  /** Returns the name of the tool to which a model is sent for a job's output, if there is one. */
  public Optional<String> outputReader() {
    return firstTool(spec -> spec.has(Trait.READS_JOB_OUTPUT));
  }

  /** Returns the name of a tool that takes input for a command and starts none, if there is one. */
  public Optional<String> inputWriter() {
    return firstTool(spec -> !spec.inputArguments().isEmpty() && spec.commandArguments().isEmpty());
  }

  public Map<String, String> childEnvironment(OptionalInt budget) {
    return childEnvironments.computeIfAbsent(
        budget,
        unused -> {
          Map<String, String> variables = new TreeMap<>(environment);
          variables.putAll(generation.addedVariables());
          variables.keySet().removeIf(generation::hides);
          variables.putAll(scope.variables());
          variables.remove(BUDGET_VARIABLE);
          budget.ifPresent(seconds -> variables.put(BUDGET_VARIABLE, Integer.toString(seconds)));
          return Collections.unmodifiableMap(variables);
        });
  }

  public Map<String, String> ownEnvironment(OptionalInt budget) {
    return Maps.filterKeys(
        childEnvironment(budget),
        name -> scope.variables().containsKey(name) || name.equals(BUDGET_VARIABLE));
  }

  public Launch wrap(Launch launch) throws IOException {
    Launch wrapped = launch;
    for (CommandWrapper wrapper : generation.commandWrappers()) {
      Launch inner = wrapped;
      wrapped = requireNonNull(ContextLoader.call(wrapper, () -> wrapper.wrap(inner)));
    }
    return wrapped;
  }

  public String prompt(ExtensionContext context) {
    StringJoiner prompt = new StringJoiner("\n\n");
    for (PromptSection section : generation.promptSections()) {
      try {
        String text = ContextLoader.call(section, () -> section.render(context));
        if (!text.isBlank()) {
          prompt.add(text);
        }
      } catch (Throwable e) {
        LOG.warn("A prompt section failed and is left out", e);
      }
    }
    return prompt.toString();
  }

  public void tellListeners(Consumer<SessionListener> news) {
    for (SessionListener listener : generation.listeners()) {
      try {
        ContextLoader.run(listener, () -> news.accept(listener));
      } catch (Throwable e) {
        LOG.warn("A session listener failed", e);
      }
    }
  }

  /** Keeps the generation's plugins from being closed, until the token is. */
  public Token retain() {
    generation.retain();
    return new Token(generation::release);
  }

  private Optional<String> firstTool(Predicate<ToolSpec<?>> wanted) {
    return tools.values().stream()
        .<ToolSpec<?>>map(RegisteredTool::spec)
        .filter(wanted)
        .map(ToolSpec::name)
        .findFirst();
  }
}
