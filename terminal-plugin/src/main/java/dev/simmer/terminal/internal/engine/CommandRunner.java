package dev.simmer.terminal.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs commands as jobs. It loads no native code and starts no process until the first command. */
public final class CommandRunner implements AutoCloseable {
  private static final Map<Integer, String> SIGNALS =
      Map.of(130, "SIGINT", 134, "SIGABRT", 137, "SIGKILL", 139, "SIGSEGV", 143, "SIGTERM");

  private final Launchers launchers;
  private final Remotes remotes;
  private final OpenCommands open = new OpenCommands();

  /** The commands that have ended while the store did not answer. */
  private final Set<Survival> unconfirmed = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private @Nullable LeftoverReader leftoverReader;

  public CommandRunner(Launchers launchers, Remotes remotes) {
    this.launchers = launchers;
    this.remotes = remotes;
  }

  /** Returns where the session's commands run. If that is a remote, this connects to it. */
  public Site site(ExtensionContext session) throws InterruptedException {
    try {
      return remotes.site(session).orElseGet(() -> new LocalSite(launchers, session));
    } catch (IOException e) {
      throw new ToolException("Nothing was run: " + e.getMessage(), e);
    }
  }

  /**
   * Runs {@code command} until its bash ends.
   *
   * @param idDetail the name under which the result gives the job's id, if processes are left
   * @param onStart called once the command has really started
   */
  public ToolResult run(
      Site site, Command command, Job job, String idDetail, Consumer<RunningCommand> onStart)
      throws IOException {
    noteRepetition(command, job);
    RunningCommand running;
    try {
      LeftoverReader reader = leftoverReader();
      running =
          RunningCommand.launch(
              site.launcher(), reader, wrapped(command, site, job.context()), job);
    } catch (IOException e) {
      throw new ToolException("Nothing was run: " + e.getMessage(), e);
    }
    return supervise(running, job, idDetail, onStart);
  }

  /**
   * Like {@link #run}, for a command that another host started and whose checkpoint is {@code
   * saved}.
   */
  public ToolResult resume(
      Map<String, String> saved,
      boolean onTerminal,
      Job job,
      String idDetail,
      Consumer<RunningCommand> onAdoption)
      throws IOException {
    // An early stop comes as an interrupt, and again through the control once that is attached.
    var unused = Thread.interrupted();
    RunningCommand running;
    try {
      Optional<Launcher> remote = remotes.adopter(job.context(), saved);
      Launcher launcher = remote.isPresent() ? remote.get() : launchers.best();
      running = RunningCommand.adopt(launcher, leftoverReader(), saved, onTerminal, job);
    } catch (ToolException e) {
      return exited(Survival.exitCode(saved).orElseThrow(() -> e), job);
    }
    return supervise(running, job, idDetail, onAdoption);
  }

  private ToolResult supervise(
      RunningCommand running, Job job, String idDetail, Consumer<RunningCommand> first)
      throws IOException {
    open.add(running, job);
    job.attach(running);
    OptionalInt ending = running.await(first);
    unconfirmed.removeIf(earlier -> !earlier.holdsExitCode());
    if (running.survival().holdsExitCode()) {
      unconfirmed.add(running.survival());
    }
    if (ending.isEmpty()) {
      return ToolResult.of("");
    }
    int code = ending.getAsInt();
    if (running.isOpen()) {
      // The note is in the past tense, because every later read of the job repeats it.
      String note =
          "When the shell exited, something that it started was still running. That ends with this session at the latest, and is read and killed by the id "
              + job.id()
              + ".";
      return ToolResult.of(note)
          .withExitCode(code)
          .withDetail(idDetail, job.id())
          .withDetail("leftovers", true);
    }
    return exited(code, job);
  }

  private static ToolResult exited(int code, Job job) {
    String signal = job.isStopping() ? null : SIGNALS.get(code);
    return ToolResult.of(signal == null ? "" : "It was probably ended by " + signal + ".")
        .withExitCode(code);
  }

  /**
   * Tells the model if it has this command running in the background already. The note avoids words
   * such as "ready" and "running", because a wait for a pattern sees it too.
   */
  private void noteRepetition(Command command, Job job) throws IOException {
    Optional<String> other = open.inBackground(job.context().sessionId(), command);
    if (other.isPresent()) {
      String note = "[This is the same command as " + other.get() + ", which is still alive.]\n";
      job.stderr().write(note.getBytes(UTF_8));
    }
  }

  private static Command wrapped(Command command, Site site, ExtensionContext context)
      throws IOException {
    Optional<CommandWrapper> wrapper = context.commandWrapper();
    return wrapper.isEmpty() ? command : Wrapping.apply(wrapper.get(), command, site, context);
  }

  private synchronized LeftoverReader leftoverReader() throws IOException {
    if (leftoverReader == null) {
      leftoverReader = new LeftoverReader();
    }
    return leftoverReader;
  }

  @Override
  public synchronized void close() {
    unconfirmed.forEach(Survival::leave);
    if (leftoverReader != null) {
      leftoverReader.close();
    }
    launchers.close();
    remotes.close();
  }
}
