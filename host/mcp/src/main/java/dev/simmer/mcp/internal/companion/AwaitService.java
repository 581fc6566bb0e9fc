package dev.simmer.mcp.internal.companion;

import static java.util.stream.Collectors.toSet;

import dev.simmer.host.Session;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobHandle;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's side of {@code simmer await}: it keeps track of what the model is owed. */
final class AwaitService implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AwaitService.class);
  private static final Duration REFRESH_INTERVAL = Duration.ofMillis(250);

  private final Session session;
  private final HostClock clock;
  private final ModelActivity model;
  private final Registration registration;
  private final Set<String> awaited = ConcurrentHashMap.newKeySet();
  private @Nullable WaiterSocket socket;
  private String conversation = "";
  private boolean closed;
  private boolean warned;

  /** Registers this process under the path {@code prefix}. */
  AwaitService(Session session, HostClock clock, Path prefix, ModelActivity model)
      throws IOException {
    this.model = model;
    this.session = session;
    this.clock = clock;
    registration = new Registration(prefix);
    clock.schedule(REFRESH_INTERVAL, this::keepFresh);
  }

  /** Returns the file in which {@code simmer await --before-call} leaves its hook's input. */
  Path hookInput() {
    return registration.hookInput;
  }

  /** Notes that the model has made a call, in the conversation that the client names, if any. */
  synchronized void called(@Nullable Object conversationId) {
    if (conversationId instanceof String id && id.matches("[\\w-]{1,200}")) {
      conversation = id;
    }
    if (socket != null) {
      socket.dismissHolder();
    }
  }

  /**
   * Notes that the model wanted this job's result, so a hook should hold the application for it.
   */
  void awaits(String jobId) {
    awaited.add(jobId);
  }

  /** Wakes the model with one line, and no news. */
  synchronized void wake(String line) throws IOException {
    if (socket == null || !socket.wake(line)) {
      throw new IOException("no companion is waiting");
    }
  }

  /** Brings the registration up to date. A hook may read it as soon as a reply is written. */
  synchronized void refresh() {
    if (closed) {
      return;
    }
    try {
      Debt debt = debt();
      if (debt == Debt.NONE) {
        registration.write("");
        return;
      }
      if (socket == null) {
        socket = new WaiterSocket(session, this::debt, model);
      }
      String scope = debt == Debt.HELD ? "held" : "all";
      registration.write(scope + "\n" + socket.path() + "\n" + conversation + "\n");
    } catch (IOException e) {
      if (!warned) {
        LOG.warn("simmer await cannot reach this server: {}", e.toString());
      }
      warned = true;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    try (registration) {
      if (socket != null) {
        socket.close();
      }
    }
  }

  private synchronized void keepFresh() {
    if (!closed) {
      refresh();
      clock.schedule(REFRESH_INTERVAL, this::keepFresh);
    }
  }

  private Debt debt() {
    Set<String> noted = Set.copyOf(awaited);
    Set<String> owed = session.control().owedJobs();
    // Only ids that were noted before the session was asked can be known to be settled.
    noted.stream().filter(id -> !owed.contains(id)).forEach(awaited::remove);
    List<JobHandle> jobs = session.control().liveJobs();
    // A job at a prompt waits for the model, so the model must not wait for it.
    Set<String> prompting =
        jobs.stream().filter(JobHandle::isWaitingForInput).map(JobHandle::id).collect(toSet());
    // Events are asked for last, so that one which has just come from a job is not missed.
    if (noted.stream().anyMatch(id -> owed.contains(id) && !prompting.contains(id))
        || session.control().hasEvents()) {
      return Debt.HELD;
    }
    return !jobs.isEmpty() || !owed.isEmpty() ? Debt.OPEN_ENDED : Debt.NONE;
  }
}
