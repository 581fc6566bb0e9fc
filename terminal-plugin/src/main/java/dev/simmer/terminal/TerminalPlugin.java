package dev.simmer.terminal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.terminal.internal.engine.CommandRunner;
import dev.simmer.terminal.internal.engine.Launcher;
import dev.simmer.terminal.internal.engine.Launchers;
import dev.simmer.terminal.internal.engine.LoginEnvironment;
import dev.simmer.terminal.internal.linux.LinuxLauncher;
import dev.simmer.terminal.internal.portable.PortableLauncher;
import dev.simmer.terminal.internal.remote.ConfiguredRemotes;
import dev.simmer.terminal.internal.tools.BashInputTool;
import dev.simmer.terminal.internal.tools.BashOutputTool;
import dev.simmer.terminal.internal.tools.BashResizeTool;
import dev.simmer.terminal.internal.tools.BashTool;
import dev.simmer.terminal.internal.tools.BashTool.TimeoutAction;
import dev.simmer.terminal.internal.tools.KillBashTool;
import dev.simmer.terminal.internal.tools.ProcessTool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.slf4j.LoggerFactory;

/**
 * Gives a model a shell: {@code bash}, {@code bash_output}, {@code bash_input}, {@code bash_resize}
 * and {@code kill_bash} on a terminal, and {@code process} on pipes.
 *
 * <p>Commands run as the host's own user or on {@code terminal.remote}, through the plugins'
 * command wrappers. They and all that they start are killed when their session closes or, unless
 * {@code terminal.surviveSeconds} is set, the JVM dies. The other settings are {@code
 * terminal.timeoutAction}, {@code terminal.shell}, {@code terminal.launcher} and {@code
 * terminal.loginEnvironment}.
 */
@Extension
public final class TerminalPlugin implements ToolPlugin {

  private static final Duration LOGIN_LIMIT = Duration.ofSeconds(10);

  /** Kept, because the plugin registers again at each reload of the settings. */
  @GuardedBy("this")
  private @Nullable Map<String, String> loginVariables;

  /** The values of the setting {@code terminal.launcher}. */
  private enum LauncherChoice {
    AUTO,
    PORTABLE
  }

  /** Creates the plugin. It loads no native code until the first command. */
  public TerminalPlugin() {}

  @Override
  public void register(Registry registry) {
    Settings settings = registry.settings("terminal");
    TimeoutAction timeoutAction = settings.choice("timeoutAction", TimeoutAction.BACKGROUND);
    Map<String, String> added =
        settings.flag("loginEnvironment", false) ? loginVariables(registry) : Map.of();
    if (!added.isEmpty()) {
      registry.addVariables(added);
    }
    Duration patience = Duration.ofSeconds(settings.integer("surviveSeconds", 0, 0));
    Launchers launchers =
        new Launchers(
            settings.text("shell").orElse("bash"),
            added.getOrDefault("PATH", registry.environment().getOrDefault("PATH", "")),
            factories(settings, patience));
    ConfiguredRemotes remotes = new ConfiguredRemotes(settings, patience, registry.environment());
    registry.addPromptSection(remotes::describe);
    CommandRunner runner = new CommandRunner(launchers, remotes);
    registry.onClose(runner);
    BashTool bash = new BashTool(runner);
    ProcessTool process = new ProcessTool(runner);
    registry.addTool(BashTool.spec(timeoutAction), bash);
    registry.addTool(BashOutputTool.spec(), new BashOutputTool());
    registry.addTool(BashInputTool.spec(), new BashInputTool());
    registry.addTool(BashResizeTool.spec(), new BashResizeTool());
    registry.addTool(KillBashTool.spec(), new KillBashTool());
    registry.addTool(ProcessTool.spec(), process);
    registry.addResumer("bash", bash::resume);
    registry.addResumer("process", process::resume);
  }

  private synchronized Map<String, String> loginVariables(Registry registry) {
    if (loginVariables == null) {
      loginVariables = LoginEnvironment.read(registry.environment(), LOGIN_LIMIT);
    }
    return loginVariables;
  }

  private static List<Launcher.Factory> factories(Settings settings, Duration patience) {
    if (settings.choice("launcher", LauncherChoice.AUTO) == LauncherChoice.AUTO
        && LinuxLauncher.isSupported()) {
      return List.of(bash -> LinuxLauncher.open(bash, patience), PortableLauncher::new);
    }
    if (!patience.isZero()) {
      LoggerFactory.getLogger(TerminalPlugin.class)
          .warn(
              "terminal.surviveSeconds has no effect on local commands, because it needs the Linux launcher");
    }
    return List.of(PortableLauncher::new);
  }
}
