package dev.simmer.terminal.internal.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.ToolException;
import dev.simmer.terminal.internal.engine.DurableShell;
import dev.simmer.terminal.internal.engine.Threads;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A command on a remote. Its keeper reports its state unasked, and carries out a stop by itself. An
 * ending counts here only once the output before it has been copied.
 */
final class RemoteShell implements DurableShell, Link.Listener {
  /** The name under which a checkpoint has the command's id. */
  static final String SAVED_ID = "remoteCommand";

  private static final int KILLED = 137;
  private static final int ACTIVITY_MILLIS = 2000;

  /** How long a terminal is taken to stay raw. A long input would ask at each of its pieces. */
  private static final int RAW_MILLIS = 200;

  private final Link link;
  private final Claim claim;
  private final String kind;
  private final boolean keptOnRequest;
  private final OutputStream notes;
  private final List<RemoteOutput> outputs = new ArrayList<>();
  private final Semaphore news = new Semaphore(0);
  private final AtomicBoolean stopAsked = new AtomicBoolean();
  private final AtomicLong writes = new AtomicLong();

  /** Completes when the reader has better things to do than to look for a prompt. */
  private final CompletableFuture<List<String>> ending = new CompletableFuture<>();

  private volatile State state = State.RUNNING;
  private volatile OptionalInt exitCode = OptionalInt.empty();
  private volatile Activity lastActivity = Activity.WORKING;
  private volatile @Nullable String failure;
  private volatile long rawUntil = Long.MIN_VALUE;
  private volatile boolean abandoned;
  private volatile boolean detached;
  private volatile boolean closed;

  /** Only the reader uses these. */
  private boolean hasSeenEnding;

  private boolean hasNotedLoss;

  /**
   * What the keeper has reported.
   *
   * @param finished whether the last process has gone
   * @param spoiled whether it has failed to record some output
   */
  private record State(OptionalInt exitCode, boolean finished, boolean spoiled) {
    static final State RUNNING = new State(OptionalInt.empty(), false, false);

    /** Merges, since a report may be overtaken by a later one on a new connection. */
    State and(State other) {
      return new State(
          exitCode.isPresent() ? exitCode : other.exitCode,
          finished || other.finished,
          spoiled || other.spoiled);
    }
  }

  RemoteShell(
      Link link, Claim claim, String kind, boolean keptOnRequest, List<OutputStream> sinks) {
    this.link = link;
    this.claim = claim;
    this.kind = kind;
    this.keptOnRequest = keptOnRequest;
    notes = sinks.get(1);
    outputs.add(new RemoteOutput(link, claim, "out", sinks.get(0), news::release));
    if (kind.equals(LinkLauncher.PIPES)) {
      outputs.add(new RemoteOutput(link, claim, "err", sinks.get(1), news::release));
    }
  }

  /**
   * Sends the request that starts or adopts the command, and waits for the answer. It returns none
   * if the thread is interrupted, so that the stop which follows finds a shell to act on.
   */
  Optional<List<String>> begin(Request request) throws IOException {
    CompletableFuture<List<String>> answer = link.listen(this, request);
    var unused = answer.thenRun(news::release);
    return readUntil(() -> answer.isDone() && !answer.isCompletedExceptionally())
        ? Optional.of(answer.join())
        : Optional.empty();
  }

  /** Copies all that the command has printed so far. */
  void catchUp() throws IOException {
    outputs.forEach(RemoteOutput::catchUp);
    readUntil(this::hasCaughtUp);
  }

  private boolean readUntil(BooleanSupplier done) throws IOException {
    try {
      while (!done.getAsBoolean()) {
        news.acquire();
        takeNews();
      }
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }

  @Override
  public Claim claim() {
    return claim;
  }

  @Override
  public void told(List<String> words) {
    if (words.get(0).equals("news")) {
      outputs.stream()
          .filter(output -> words.size() == 2 || output.name().equals(words.get(2)))
          .forEach(RemoteOutput::mayHaveGrown);
      return;
    }
    String code = words.get(2);
    State told =
        new State(
            code.equals("-") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(code)),
            words.get(3).equals("1"),
            words.get(4).equals("1"));
    synchronized (this) {
      if (!state.equals(told)) {
        state = state.and(told);
        news.release();
      }
    }
    if (told.exitCode().isPresent()) {
      ending.complete(List.of());
    }
  }

  @Override
  public void lost(String reason) {
    failure = reason;
    wakeReader();
  }

  private void wakeReader() {
    ending.complete(List.of());
    news.release();
  }

  @Override
  public boolean pump(int millis) throws IOException {
    try {
      if (!news.tryAcquire(millis, MILLISECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      // Whoever interrupts also stops or detaches the command, and that ends the reading.
      return false;
    }
    takeNews();
    return true;
  }

  private void takeNews() throws IOException {
    news.drainPermits();
    for (RemoteOutput output : outputs) {
      output.copy();
    }
    State now = state;
    if (now.spoiled() && !hasNotedLoss) {
      hasNotedLoss = true;
      note("Some output is missing, because the remote's temporary directory was full.");
    }
    if (now.exitCode().isPresent() && !now.finished() && !hasSeenEnding) {
      outputs.forEach(RemoteOutput::catchUp);
    }
    hasSeenEnding = now.exitCode().isPresent();
    if (exitCode.isPresent()) {
      return;
    }
    if (hasSeenEnding && (now.finished() ? isComplete() : hasCaughtUp())) {
      exitCode = now.exitCode();
    } else if (abandoned) {
      if (!now.finished()) {
        note("The remote has not confirmed the stop. It kills the command by itself if need be.");
      }
      exitCode = OptionalInt.of(now.exitCode().orElse(KILLED));
    } else if (failure != null) {
      throw new ToolException(failure);
    }
  }

  private void note(String text) throws IOException {
    notes.write(("[" + text + "]\n").getBytes(US_ASCII));
  }

  private boolean hasCaughtUp() {
    return outputs.stream().allMatch(RemoteOutput::hasCaughtUp);
  }

  private boolean isComplete() {
    return outputs.stream().allMatch(RemoteOutput::isComplete);
  }

  /** Has nothing to do, as both the exit code and {@link #hasProcesses} wait for the output. */
  @Override
  public void drain() {}

  @Override
  public OptionalInt exitCode() {
    return exitCode;
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    lastActivity = Activity.WORKING;
    String file = "input-" + claim.token() + "-" + writes.incrementAndGet();
    String text = Request.escaped(Arrays.copyOfRange(bytes, offset, offset + length));
    if (!await(link.ask(new Request("write", claim, () -> file, List.of(text)))).equals("sent")) {
      throw new IOException("the command takes no more input");
    }
    return length;
  }

  @Override
  public void endInput() {
    if (!state.finished()) {
      tell("end-input", "");
    }
  }

  @Override
  public boolean isCanonical() {
    if (Threads.nowMillis() < rawUntil) {
      return false;
    }
    boolean canonical = await(link.ask(Request.of("canonical", claim, ""))).equals("true");
    rawUntil = canonical ? rawUntil : Threads.nowMillis() + RAW_MILLIS;
    return canonical;
  }

  @Override
  public void resize(TerminalSize size) {
    tell("resize", size.columns() + " " + size.rows());
  }

  /** Stays as it was while the remote does not answer, so that an outage is no news. */
  @Override
  public Activity activity() {
    if (link.isConnected() && !ending.isDone()) {
      CompletableFuture<List<String>> answer =
          link.ask(Request.of("activity", claim, ""))
              .applyToEither(ending, words -> words)
              .completeOnTimeout(List.of(), ACTIVITY_MILLIS, MILLISECONDS);
      String name = await(answer);
      lastActivity = name.isEmpty() ? lastActivity : Activity.valueOf(name);
    }
    return lastActivity;
  }

  @Override
  public boolean hasProcesses() {
    return failure == null && !closed && !(state.finished() && isComplete());
  }

  @Override
  public boolean terminate() {
    if (!stopAsked.getAndSet(true)) {
      tell("stop", "");
    }
    return hasProcesses();
  }

  @Override
  public boolean kill() {
    return terminate();
  }

  @Override
  public void killLeader() {
    abandoned = true;
    wakeReader();
  }

  @Override
  public Optional<Map<String, String>> keep(Optional<Duration> timeout) {
    timeout.ifPresent(left -> tell("deadline", "" + FarScripts.centiseconds(left)));
    link.prepareSpare(kind);
    return Optional.of(Map.of(SAVED_ID, claim.id(), Job.REPRINTS_OUTPUT, kind));
  }

  @Override
  public boolean isKeptOnRequest() {
    return keptOnRequest;
  }

  /** A keeper cannot tell a host's death from a dropped connection, so it always waits. */
  @Override
  public void outliveHost() {}

  @Override
  public void dieWithHost() {}

  @Override
  public void detach() {
    detached = true;
    wakeReader();
  }

  @Override
  public boolean isDetached() {
    return detached;
  }

  @Override
  public void close() {
    closed = true;
    link.forget(Request.of(detached ? "detach" : "close", claim, ""));
    link.prepareSpare(kind);
  }

  private void tell(String verb, String arguments) {
    var unused = link.ask(Request.of(verb, claim, arguments));
  }

  /** Returns the answer's first word, which is empty if the command has gone. */
  private static String await(CompletableFuture<List<String>> answer) {
    try {
      return answer.join().stream().findFirst().orElse("");
    } catch (CompletionException gone) {
      return "";
    }
  }
}
