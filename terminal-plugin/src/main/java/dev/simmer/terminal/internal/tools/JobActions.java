package dev.simmer.terminal.internal.tools;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.terminal.internal.engine.RunningCommand;
import dev.simmer.terminal.internal.engine.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the bash tools and {@code process} both do to a job that another call started. */
final class JobActions {
  private static final Duration START_WAIT = Duration.ofSeconds(10);
  private static final Duration STOP_WAIT = Duration.ofSeconds(10);

  private JobActions() {}

  /** Returns a job's state in a few words, such as {@code bash_1: exited, exit code 2}. */
  static String state(JobHandle job) {
    if (job.isWaitingForApproval()) {
      return job.id() + ": not started, waiting for a person's approval";
    }
    StringBuilder state = new StringBuilder(job.id()).append(": ").append(job.status());
    job.exitCode().ifPresent(code -> state.append(", exit code ").append(code));
    if (job.isWaitingForInput()) {
      state.append(", waiting for input");
    } else if (job.status() != JobStatus.RUNNING && job.isAlive()) {
      state.append(", but something that it started is still running");
    }
    return state.toString();
  }

  /** Something done to a job. */
  @FunctionalInterface
  interface Action {
    ToolResult on(JobHandle job) throws IOException, InterruptedException;
  }

  /** Does {@code action}. Its result has the job's {@code details} even if it is a refusal. */
  static ToolResult act(
      JobHandle job, Function<JobHandle, Map<String, Object>> details, Action action)
      throws InterruptedException {
    try {
      return action.on(job);
    } catch (ToolException | IOException e) {
      return ToolResult.error(String.valueOf(e.getMessage())).withDetails(details.apply(job));
    }
  }

  /** As {@link #act}, for the tools that name their job by a {@code bash_id}. */
  static ToolResult actOnBashJob(String id, Job call, Action action) throws InterruptedException {
    return act(call.context().job(id), ResultDetails::ofBashJob, action);
  }

  /** Returns the means to steer a job, or refuses the call if there are none. */
  static JobControl control(JobHandle job, Job call) throws InterruptedException {
    // After a very short wait, a job can be in the background before its command has started.
    long deadline = Threads.nowMillis() + atMost(START_WAIT, call).toMillis();
    while (isStarting(job) && Threads.nowMillis() < deadline) {
      Thread.sleep(5);
    }
    return job.control()
        .orElseThrow(
            () ->
                new ToolException(
                    job.isAlive()
                        ? job.id() + " takes no input and has no terminal."
                        : "Nothing was done, as the job has ended. " + state(job) + "."));
  }

  private static boolean isStarting(JobHandle job) {
    return List.of("bash", "process").contains(job.tool())
        && job.status() == JobStatus.RUNNING
        && job.control().isEmpty();
  }

  /** Returns a line about input that is queued because the job is not reading, or nothing. */
  static String unreadInput(JobHandle job) {
    int pending = RunningCommand.of(job).map(running -> running.input().pendingBytes()).orElse(0);
    return pending == 0 ? "" : "\n" + pending + " bytes of input are queued until the job reads.";
  }

  /** Stops a job, and returns a line on whatever its status will not show, or nothing. */
  static String kill(JobHandle job, Job call) throws InterruptedException {
    boolean running = job.status() == JobStatus.RUNNING;
    boolean alive = job.isAlive();
    stop(List.of(job), call);
    if (job.isAlive()) {
      return "\nIt has been told to stop, but has not yet gone.";
    }
    if (running) {
      return "";
    }
    return alive ? "\nWhat it left running has been killed." : "\nIt had already ended.";
  }

  /** Stops the jobs together, and waits for them for as long as {@code call} may. */
  static void stop(List<JobHandle> jobs, Job call) throws InterruptedException {
    jobs.forEach(JobHandle::stop);
    for (JobHandle job : jobs) {
      job.awaitEnd(atMost(STOP_WAIT, call));
    }
  }

  /** Returns {@code wait}, cut to the time that {@code call} has left. */
  static Duration atMost(Duration wait, Job call) {
    return call.remainingWait().filter(left -> left.compareTo(wait) < 0).orElse(wait);
  }
}
