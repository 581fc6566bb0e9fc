package dev.simmer.terminal.internal.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.ToolException;
import dev.simmer.terminal.internal.screen.TerminalProtocol;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Supervises one command from its launch until the last of its processes has gone. The job's own
 * thread reads until bash ends, and the {@link LeftoverReader} after that. Stopping needs no new
 * thread or process, because the command may have used them all up.
 */
public final class RunningCommand implements JobControl, LeftoverReader.Leftovers {
  private static final Logger LOG = LoggerFactory.getLogger(RunningCommand.class);

  /** How long processes have between TERM and KILL. */
  private static final int GRACE_MILLIS = 1000;

  /** How long to go on killing. A process that is stuck in the kernel cannot be ended at all. */
  private static final int KILL_MILLIS = 2500;

  /**
   * How long a process may outlive bash without counting as a leftover, as in {@code > >(tee log)}.
   */
  private static final int STRAGGLER_MILLIS = 200;

  private static final int LEFTOVER_CHECK_MILLIS = 500;
  private static final int MAX_PAUSE_MILLIS = 50;
  private static final int UNTIL_NEWS = 60_000;
  private static final int FIRST_SIGNAL_CODE = 128;

  private final Supplier<String> fingerprint;
  private final Predicate<Command> isSame;
  private final Shell shell;
  private final InputQueue input;
  private final @Nullable Terminal terminal;
  private final LeftoverReader leftoverReader;
  private final Survival survival;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Runnable onClose = () -> {};
  private volatile boolean handedOff;
  private volatile boolean stopping;
  private volatile boolean stopped;
  private volatile boolean leftBehind;
  private volatile boolean endedBeforeStop;

  /** Whether a stop has found any process to signal. */
  @GuardedBy("this")
  private boolean signalled;

  /** Whether it was killed at its timeout while it had no host. */
  private boolean overdue;

  private long nextLeftoverCheck = Long.MIN_VALUE;

  private RunningCommand(
      Shell shell,
      @Nullable TerminalProtocol output,
      Supplier<String> fingerprint,
      Predicate<Command> isSame,
      Survival survival,
      LeftoverReader leftoverReader,
      Job job) {
    this.shell = shell;
    this.fingerprint = fingerprint;
    this.isSame = isSame;
    this.survival = survival;
    this.leftoverReader = leftoverReader;

    input = new InputQueue(shell, output != null);
    terminal = output == null ? null : new Terminal(shell, output, input, job);
  }

  static RunningCommand launch(Launcher launcher, LeftoverReader reader, Command command, Job job)
      throws IOException {
    TerminalSize size = command.terminal();
    TerminalProtocol output = size == null ? null : new TerminalProtocol(job.stdout(), size);
    Shell shell = launcher.launch(command, output == null ? job.stdout() : output, job.stderr());
    return new RunningCommand(
        shell,
        output,
        command::fingerprint,
        command::isSameAs,
        new Survival(shell, job, null),
        reader,
        job);
  }

  /** Takes over the command whose checkpoint is {@code saved}. */
  static RunningCommand adopt(
      Launcher launcher,
      LeftoverReader reader,
      Map<String, String> saved,
      boolean onTerminal,
      Job job)
      throws IOException {
    TerminalProtocol output =
        onTerminal ? new TerminalProtocol(job.stdout(), TerminalSize.DEFAULT) : null;
    if (output != null) {
      try (InputStream earlier = job.context().job(job.id()).rawStdout(0)) {
        output.recall(earlier);
      }
    }
    Adoption adoption = launcher.adopt(saved, output == null ? job.stdout() : output, job.stderr());
    if (output != null && saved.containsKey(Job.REPRINTS_OUTPUT)) {
      // The last host has answered the queries in the output that was printed again.
      var unused = output.takeReplies();
    }
    if (output != null && adoption.terminal() != null) {
      output.resized(adoption.terminal());
    }
    Shell shell = adoption.shell();
    RunningCommand running =
        new RunningCommand(
            shell,
            output,
            () -> Survival.fingerprint(saved),
            other -> other.fingerprint().equals(Survival.fingerprint(saved)),
            new Survival(shell, job, saved),
            reader,
            job);
    running.overdue = adoption.timedOut();
    if (!adoption.takesInput() || Survival.inputEnded(saved)) {
      running.input.end();
    }
    return running;
  }

  /** Returns the command behind a job, if the job is alive and one of this plugin's. */
  public static Optional<RunningCommand> of(JobHandle job) {
    return job.control().filter(RunningCommand.class::isInstance).map(RunningCommand.class::cast);
  }

  public InputQueue input() {
    return input;
  }

  public Optional<Terminal> terminal() {
    return Optional.ofNullable(terminal);
  }

  /** Sets what runs when the last process has gone. Call it before {@link #await}. */
  void onClose(Runnable action) {
    onClose = action;
  }

  /** Returns whether this is running {@code same} with no caller waiting for it. */
  boolean isInBackground(Command same) {
    return (handedOff || leftBehind) && isOpen() && !stopping && isSame.test(same);
  }

  @Override
  public void handedOff() {
    handedOff = true;
    survival.begin(fingerprint, input.hasEnded());
  }

  @Override
  public void onRecorded() {
    survival.recorded();
  }

  @Override
  public void onEndingRecorded() {
    survival.endingRecorded();
  }

  Survival survival() {
    return survival;
  }

  @Override
  public void detach() {
    if (shell instanceof DurableShell durable && !leftBehind) {
      durable.detach();
      awaitClose(KILL_MILLIS);
    } else {
      stop();
    }
  }

  /**
   * Does {@code first}, and copies output until the command's bash ends.
   *
   * @return its exit code, or nothing if it has been left for another host
   */
  OptionalInt await(Consumer<RunningCommand> first) throws IOException {
    try {
      first.accept(this);
      // The host's own timer is about to stop an overdue job, and so give it the right status.
      while ((shell.exitCode().isEmpty() || (overdue && !stopping)) && !isDetached()) {
        shell.pump(overdue ? MAX_PAUSE_MILLIS : terminal == null ? UNTIL_NEWS : terminal.attend());
      }
      if (isDetached()) {
        return OptionalInt.empty();
      }
      endedBeforeStop = !stopping;
      boolean allGone = awaitStragglers();
      shell.drain();
      survival.end(shell.exitCode().orElseThrow());
      leftBehind = !allGone && !isDetached();
      return shell.exitCode();
    } catch (IOException | RuntimeException | Error e) {
      shell.kill();
      throw e;
    } finally {
      if (leftBehind) {
        leftoverReader.add(this);
      } else {
        close();
      }
    }
  }

  /**
   * Returns whether every process has gone. During a stop this waits until the stop is over, so
   * that a process which is about to be killed is not reported as a leftover.
   */
  private boolean awaitStragglers() throws IOException {
    long deadline = Threads.nowMillis() + STRAGGLER_MILLIS;
    for (int pause = 1; !stopped && shell.hasProcesses(); pause = longer(pause)) {
      if (!stopping && Threads.nowMillis() >= deadline) {
        return false;
      }
      pumpFor(pause);
    }
    return true;
  }

  @Override
  public boolean visit() {
    try {
      boolean printed = shell.pump(0);
      if (!leftoversHaveGone()) {
        return printed;
      }
      shell.drain();
    } catch (IOException | RuntimeException | Error e) {
      LOG.warn("Could not read from a command's leftover processes, so they are killed", e);
      shell.kill();
    }
    close();
    return false;
  }

  private boolean leftoversHaveGone() {
    long now = Threads.nowMillis();
    if (stopped || now < nextLeftoverCheck) {
      return stopped;
    }
    nextLeftoverCheck = now + LEFTOVER_CHECK_MILLIS;
    return !shell.hasProcesses();
  }

  private void pumpFor(int millis) throws IOException {
    long deadline = Threads.nowMillis() + millis;
    for (long left = millis; left > 0 && !stopped; left = deadline - Threads.nowMillis()) {
      shell.pump((int) left);
    }
  }

  private boolean isDetached() {
    return shell instanceof DurableShell durable && durable.isDetached();
  }

  private void close() {
    onClose.run();
    input.end();
    survival.closeShell();
    closed.countDown();
  }

  @Override
  public boolean isOpen() {
    return closed.getCount() > 0;
  }

  /** An exit takes a moment to be reported, so a stop that found nothing came after it too. */
  @Override
  public synchronized boolean endedByItself() {
    int code = shell.exitCode().orElse(FIRST_SIGNAL_CODE);
    return endedBeforeStop || (!signalled && !overdue && code < FIRST_SIGNAL_CODE);
  }

  /** Locked, so that an exit which the signal causes is not taken for the command's own. */
  private synchronized boolean signal(boolean kill) {
    boolean found = kill ? shell.kill() : shell.terminate();
    signalled |= found;
    return found;
  }

  /** Never blocks. It says no only once the leftovers' last output has been copied. */
  @Override
  public boolean hasLeftovers() {
    return isOpen();
  }

  @Override
  public void stop() {
    stopping = true;
    long killAt = Threads.nowMillis() + GRACE_MILLIS;
    boolean warned = false;
    for (int pause = 1; isOpen(); pause = longer(pause)) {
      // This is read before the search. Until bash has ended, finding no process may only mean that
      // it has yet to start.
      boolean ended = shell.exitCode().isPresent();
      long pastGrace = Threads.nowMillis() - killAt;
      boolean found = (pastGrace < 0 && warned) ? shell.hasProcesses() : signal(pastGrace >= 0);
      warned |= found;
      if ((ended && !found) || pastGrace > KILL_MILLIS) {
        break;
      }
      awaitClose(pause);
    }
    stopped = true;
    shell.killLeader();
    leftoverReader.wake();
    awaitClose(GRACE_MILLIS);
  }

  private void awaitClose(int millis) {
    try {
      closed.await(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      LOG.debug("Interrupted, but a stop that is cut short would leave orphans", e);
    }
  }

  private static int longer(int pause) {
    return Math.min(2 * pause, MAX_PAUSE_MILLIS);
  }

  @Override
  public int write(byte[] bytes) {
    try {
      input.add(bytes);
    } catch (IOException e) {
      throw new ToolException("Nothing was sent: " + e.getMessage(), e);
    }
    if (terminal != null) {
      terminal.inputSent();
    } else {
      awaitDelivery();
    }
    return bytes.length;
  }

  private void awaitDelivery() {
    try {
      input.awaitDelivery();
    } catch (IOException e) {
      throw new ToolException("The input failed: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void resize(int columns, int rows) throws IOException {
    if (terminal == null) {
      throw new ToolException("This job runs on pipes, and has no terminal to resize.");
    }
    terminal.resize(new TerminalSize(columns, rows));
  }
}
