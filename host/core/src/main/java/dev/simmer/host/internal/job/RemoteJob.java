package dev.simmer.host.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.ToolException;

/**
 * A job that another host has, as the session's tools see it here. A stand-in shows what the row
 * shows, and what a tool does to the stand-in becomes a request in the store.
 */
final class RemoteJob implements JobControl {
  private final JobFactory factory;
  private final TrackedJob standIn;
  private volatile JobRecord row;

  /** Only the store's queue uses this. */
  private long seenChars;

  RemoteJob(JobFactory factory, JobRecord row) {
    this.factory = factory;
    this.row = row;
    standIn = factory.standIn(row);
    standIn.stopper().attach(this);
    factory.inbox().expectEnding(standIn.id());
    update(row);
  }

  TrackedJob standIn() {
    return standIn;
  }

  void update(JobRecord latest) {
    row = latest;
    JobRecord.Display shown = latest.display();
    JobRecord.Ending ending = latest.ending();
    // An ending holds more of a long output than the tail does.
    boolean fromEnding =
        ending != null && shown.outputChars() - seenChars > shown.outputTail().length();
    if (!fromEnding) {
      new LogStream(standIn.log(), Stream.OUT).print(OutputTail.since(seenChars, shown));
    }
    seenChars = Math.max(seenChars, shown.outputChars());
    standIn.mirror(latest);
    if (ending != null) {
      end(Ending.of(ending, fromEnding ? ending.output() : ending.resultText()));
    }
  }

  void end(Ending ending) {
    standIn.log().finish();
    standIn.endAs(ending);
    standIn.stopper().afterLeftovers(() -> {});
    factory.inbox().stopExpectingEnding(standIn.id());
  }

  @Override
  public void stop() {
    send(Requests.stop(""));
  }

  @Override
  public int write(byte[] input) {
    String text = new String(input, UTF_8);
    if (!factory.toolboxes().current().secrets().mask(text).equals(text)) {
      throw new ToolException(
          "Nothing was sent. The input holds a secret, and would have to pass through the store.");
    }
    steer(Requests.input(text));
    return input.length;
  }

  @Override
  public void resize(int columns, int rows) {
    steer(Requests.resize(columns, rows));
  }

  private void steer(JobRequest request) {
    if (row.state() != JobState.RUNNING || row.claim().vacant()) {
      throw new ToolException(
          standIn.id() + " " + standIn.news().describeState() + ", and takes no input now.");
    }
    send(request);
  }

  private void send(JobRequest request) {
    StoreLink link = factory.link();
    link.queue().writeBehind(() -> link.store().request(standIn.ref(), request));
  }
}
