package dev.simmer.sdk;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Takes a plugin's tools, hooks and other contributions. Implemented by the host, and valid only on
 * the calling thread during {@link ToolPlugin#register}. What is registered serves every session of
 * the host, so it must be thread-safe. While the host calls a registered object, the thread's
 * context class loader is that object's class loader.
 */
public interface Registry {
  /** Offers a tool. If another tool already has its name, the plugin fails to load. */
  <A> void addTool(ToolSpec<A> spec, Tool<A> tool);

  /** Adds a hook that sees the calls of every plugin's tools. */
  void addHook(ToolHook hook);

  /** Adds a section to the system prompt. */
  void addPromptSection(PromptSection section);

  /** Adds an observer of calls and their outcomes. */
  void addListener(SessionListener listener);

  /** Offers a policy that the setting {@code wait.policy} can select by {@code name}. */
  void addWaitPolicy(String name, WaitPolicy policy);

  /** Offers a resolver that the setting {@code promptCache.resolver} can select by {@code name}. */
  void addLifetimeResolver(String name, LifetimeResolver resolver);

  /**
   * Offers a policy that the setting {@code promptCache.keepWarm.policy} can select by {@code
   * name}.
   *
   * @since 0.2.0
   */
  void addRefreshPolicy(String name, RefreshPolicy policy);

  /** Masks {@code value} in all output, results and events, before anything is logged. */
  void maskSecret(String value);

  /** Keeps variables whose names match out of {@link ExtensionContext#childEnvironment()}. */
  void hideVariables(Predicate<String> names);

  /**
   * Masks the values of the variables whose names match: the host's, those that plugins add, and
   * each session's own.
   *
   * @since 0.2.0
   */
  void maskVariables(Predicate<String> names);

  /**
   * Gives every session's commands these variables, in place of any of the host's with the same
   * names. They are hidden and masked as the host's are.
   *
   * @since 0.2.0
   */
  void addVariables(Map<String, String> variables);

  /**
   * Wraps the launch of every process. Of several wrappers, that of the plugin whose id comes last
   * is the outermost.
   *
   * @since 0.2.0
   */
  void addCommandWrapper(CommandWrapper wrapper);

  /**
   * Offers a launcher that the setting {@code terminal.remoteLauncher} can select by {@code name}.
   *
   * @since 0.3.0
   */
  void addLauncher(String name, RemoteLauncher launcher);

  /**
   * Says how to carry on with a job of {@code tool} whose host has gone. The session's next holder
   * calls {@code resumer} with the job's last {@linkplain Job#checkpoint checkpoint}, as it would
   * call a tool, and the job keeps its id and its kill deadline. If the resumer throws, the job
   * ends as {@code lost}, with the reason; to say that the work itself failed, return an error. The
   * arguments and attributes of the original call are not kept.
   *
   * @since 0.2.0
   */
  void addResumer(String tool, Tool<Map<String, String>> resumer);

  /**
   * Returns a function that gives each session its own state, which {@code factory} makes on first
   * use. The host forgets the state when its session or this registration closes, and closes it if
   * it is {@link AutoCloseable}. The function is thread-safe, and throws {@link
   * IllegalStateException} for a session that has closed.
   *
   * <pre>{@code
   * Function<ExtensionContext, Client> clients = registry.sessionState(Client::new);
   * registry.addTool(spec, (arguments, job) -> clients.apply(job.context()).build(arguments));
   * }</pre>
   *
   * @since 0.2.0
   */
  <T> Function<ExtensionContext, T> sessionState(Function<ExtensionContext, T> factory);

  /**
   * Adds a file or directory of the plugin's own to {@link ExtensionContext#privatePaths()}, so
   * that a sandbox can hide it.
   *
   * @since 0.2.0
   */
  void addPrivatePath(Path path);

  /** Returns a section of the settings, such as {@code "terminal"}. */
  Settings settings(String section);

  /** Returns the host's environment, hidden variables included. */
  Map<String, String> environment();

  /**
   * Closes {@code resource} when this registration is no longer needed. That is after a reload has
   * replaced it or the host has closed, and after the last job that uses it has ended.
   */
  void onClose(AutoCloseable resource);
}
