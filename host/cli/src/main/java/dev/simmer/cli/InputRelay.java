package dev.simmer.cli;

import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.ToolException;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Answers a job's prompts from standard input. Nothing is read until the job asks, so a command
 * that needs no input takes none from a surrounding script.
 */
final class InputRelay {
  private static final byte CTRL_D = 4;
  private static final long FULL_BUFFER_PAUSE_MILLIS = 10;

  /**
   * After standard input has ended, a job that asks for input and prints nothing for this many
   * checks is stopped.
   */
  private static final int PATIENCE = 30;

  private final Console console;
  private final JobHandle job;
  private final Consumer<String> tellUser;
  private volatile boolean exhausted;
  private boolean started;
  private boolean triedToStopEcho;
  private boolean stoppedEcho;
  private long outputSize;
  private int starvedChecks;

  InputRelay(Console console, JobHandle job, Consumer<String> tellUser) {
    this.console = console;
    this.job = job;
    this.tellUser = tellUser;
  }

  /**
   * Starts passing input on when the job first asks for it, and stops a job whose input has run
   * out. One thread calls this about ten times a second.
   */
  void check() {
    boolean waiting = job.isWaitingForInput();
    long size = job.outputSize();
    // The live view shows a prompt, and a person answers it, before the job is known to be waiting.
    boolean promptMayShow = console.isTerminal() && size > 0 && !triedToStopEcho;
    if (hasTerminal() && !stoppedEcho && (promptMayShow || (waiting && !started))) {
      triedToStopEcho = true;
      stoppedEcho = Keyboard.stopEcho();
    }
    if (waiting && !started) {
      started = true;
      tellUser.accept(job.id() + " asks for input, and gets this standard input.");
      // The reader gets a daemon thread, because a read of standard input cannot be interrupted.
      Thread pump = new Thread(this::pump, "simmer-input");
      pump.setDaemon(true);
      pump.start();
    }
    starvedChecks = waiting && exhausted && size == outputSize ? starvedChecks + 1 : 0;
    outputSize = size;
    if (starvedChecks == PATIENCE) {
      tellUser.accept("Stopping " + job.id() + ": it waits for input, and there is no more.");
      job.stop();
    }
  }

  private void pump() {
    try {
      byte[] buffer = new byte[4096];
      boolean midLine = false;
      for (int count; (count = console.in().read(buffer)) > 0; ) {
        send(Arrays.copyOf(buffer, count));
        midLine = buffer[count - 1] != '\n';
      }
      if (hasTerminal()) {
        // Ctrl-D means end of input only at the start of a line. In the middle of one, the first
        // Ctrl-D only delivers that line.
        send(midLine ? new byte[] {CTRL_D, CTRL_D} : new byte[] {CTRL_D});
      }
    } catch (IOException | ToolException | InterruptedException e) {
      if (job.isWaitingForInput()) {
        tellUser.accept("Could not pass input to " + job.id() + ": " + e.getMessage());
      }
    } finally {
      exhausted = true;
    }
  }

  /** Only a terminal treats Ctrl-D as the end of input. A job on pipes would read it as data. */
  private boolean hasTerminal() {
    return job.tool().equals("bash");
  }

  private void send(byte[] bytes) throws IOException, InterruptedException {
    for (int sent = 0; sent < bytes.length; ) {
      JobControl control = job.control().orElseThrow(() -> new IOException("it takes no input"));
      int accepted = control.write(Arrays.copyOfRange(bytes, sent, bytes.length));
      if (accepted == 0) {
        Thread.sleep(FULL_BUFFER_PAUSE_MILLIS);
      }
      sent += accepted;
    }
  }
}
