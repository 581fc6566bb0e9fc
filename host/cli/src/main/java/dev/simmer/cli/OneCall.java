package dev.simmer.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.host.Turn;
import dev.simmer.sdk.JobHandle;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Acts as the agent for one call. It makes the call, prints what an agent would read, and waits for
 * the job to end.
 */
final class OneCall {
  private static final long TICK_MILLIS = 100;

  private final Console console;

  @Option(names = "--json", description = "Prints the result and each event as a line of JSON.")
  private boolean json;

  @Option(
      names = "--attachments",
      paramLabel = "DIR",
      description = "Saves the images and files that the tool returns in this directory.")
  private @Nullable Path attachments;

  @Mixin private final SessionOptions options = new SessionOptions();

  OneCall(Console console) {
    this.console = console;
  }

  /** Makes the call, and returns the command line's exit code once the job has ended. */
  int make(Function<Session, Call> start) throws InterruptedException {
    ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    try (Services services = Services.start(options, console);
        Transcript transcript =
            new Transcript(
                console, json, Optional.ofNullable(attachments).map(AttachmentFolder::new))) {
      Session session =
          options
              .session(services.host())
              .onApproval(new TerminalApproval(console.environment(), transcript))
              .open();
      Call call;
      // The turn keeps every event back until the result has been shown.
      try (Turn turn = session.beginTurn()) {
        session.onWake(transcript::show);
        call = start.apply(session);
        call.job().ifPresent(job -> attend(call, job, transcript, ticker));
        transcript.show(call.await());
      }
      session.awaitNothingOwed();
      showUnannounced(session, transcript);
      return ExitCode.of(call);
    } finally {
      ticker.shutdownNow();
    }
  }

  private void attend(
      Call call, JobHandle job, Transcript transcript, ScheduledExecutorService ticker) {
    InputRelay input = new InputRelay(console, job, transcript::tell);
    Runnable tick =
        () -> {
          input.check();
          transcript.showProgress(call, job);
        };
    var unused = ticker.scheduleWithFixedDelay(tick, TICK_MILLIS, TICK_MILLIS, MILLISECONDS);
  }

  /**
   * Prints the events that caused no wake. With {@code events.notify: next-turn} they wait for the
   * next turn, and this command has none.
   */
  private static void showUnannounced(Session session, Transcript transcript) {
    Stream.generate(session::takeEvents)
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .forEach(
            batch -> {
              transcript.show(batch);
              batch.acknowledge();
            });
  }
}
