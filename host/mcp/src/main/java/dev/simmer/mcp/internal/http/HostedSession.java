package dev.simmer.mcp.internal.http;

import static jakarta.servlet.http.HttpServletResponse.SC_SERVICE_UNAVAILABLE;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.companion.Wakes;
import dev.simmer.mcp.internal.protocol.SessionServer;
import dev.simmer.mcp.internal.protocol.UnaskedApprovals;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.JobHandle;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of a user's sessions. If it has a name, this host holds it in the store only while requests
 * need it, so that the next request may go to any replica.
 */
final class HostedSession {
  private static final Logger LOG = LoggerFactory.getLogger(HostedSession.class);

  /** Many clients and proxies give up on a call after 60 s. */
  private static final Duration USUAL_CALL_LIMIT = Duration.ofSeconds(50);

  /** How long the hold outlasts a request, which is enough to record what its reply showed. */
  private static final Duration LINGER = Duration.ofMillis(500);

  /** How long a request waits for another replica to give way. */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

  private record Open(Session session, SessionServer server) {}

  private final Host host;
  private final HostClock clock;
  private final HttpOptions options;
  private final String user;
  private final String id;
  private final boolean named;
  private final ClassicClients classicClients = new ClassicClients();
  private final AtomicInteger uses = new AtomicInteger();
  private volatile @Nullable Open open;
  private volatile Duration lastRequest;
  private volatile Duration lastWork;
  private volatile Duration lastUse;

  @GuardedBy("this")
  private boolean closed;

  HostedSession(Host host, HttpOptions options, String user, String id, boolean named) {
    this.host = host;
    this.options = options;
    this.user = user;
    this.id = id;
    this.named = named;
    clock = host.clock();
    lastRequest = clock.now();
    lastWork = lastRequest;
    lastUse = lastRequest;
  }

  String id() {
    return id;
  }

  boolean isNamed() {
    return named;
  }

  ClassicClients classicClients() {
    return classicClients;
  }

  void noteRequest() {
    lastRequest = clock.now();
  }

  /** Returns the session's server, unless this host has never had the session. */
  Optional<SessionServer> serverIfOpen() {
    return Optional.ofNullable(open).map(Open::server);
  }

  /**
   * Returns the session's server for the length of a request.
   *
   * @param toCall whether this host must hold the session, which it need not to describe the tools
   */
  SessionServer use(Visit visit, boolean toCall) {
    uses.incrementAndGet();
    visit.atEnd(this::endUse);
    Open known = open;
    return (known == null || toCall ? holdPatiently() : known).server();
  }

  /** Runs {@code action} while this host holds the session, and does nothing if it cannot now. */
  void ifHeld(Consumer<Session> action) {
    uses.incrementAndGet();
    try {
      action.accept(hold().session());
    } catch (StoreException | IllegalStateException e) {
      LOG.debug("Session {} is not to be had", id, e);
    } finally {
      endUse();
    }
  }

  /** Returns how long it has had no request. */
  Duration unvisited() {
    return uses.get() > 0 ? Duration.ZERO : clock.now().minus(lastRequest);
  }

  /** Returns how long it has had neither a request nor a running job, as far as was asked. */
  Duration quiet() {
    Open known = open;
    if (uses.get() > 0
        || (known != null
            && known.session().extensionContext().jobs().stream().anyMatch(JobHandle::isAlive))) {
      lastWork = clock.now();
    }
    return clock.now().minus(lastWork.compareTo(lastRequest) > 0 ? lastWork : lastRequest);
  }

  boolean hasUnseenEvents() {
    Open known = open;
    return known != null && known.session().control().hasEvents();
  }

  /** Ends the session here. Its jobs are stopped, unless a client can come back for them. */
  void leave() {
    end(named && host.hasStore() ? Session::release : Session::close);
  }

  /** Ends the session here, and stops its jobs. */
  void close() {
    end(Session::close);
  }

  private void end(Consumer<Session> how) {
    synchronized (this) {
      closed = true;
    }
    Open known = open;
    if (known != null) {
      known.server().abortCalls();
      classicClients.abandonAll();
      known.server().tasks().abandon();
      how.accept(known.session());
    }
  }

  private Open holdPatiently() {
    Duration deadline = clock.now().plus(PATIENCE);
    try {
      while (true) {
        try {
          return hold();
        } catch (StoreException e) {
          if (clock.now().compareTo(deadline) >= 0) {
            LOG.warn("A request for session {} was refused: {}", id, e.getMessage());
            throw unavailable("another server is busy with this session, or the store is down");
          }
          var unused = clock.await(new CompletableFuture<>(), RETRY_PAUSE);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unavailable("the server is shutting down");
    } catch (IllegalStateException e) {
      LOG.warn("A request for session {} was refused: {}", id, e.toString());
      throw unavailable("this server cannot open the session now");
    }
  }

  private static RefusalException unavailable(String reason) {
    return new RefusalException(
        SC_SERVICE_UNAVAILABLE, "Nothing was run, because " + reason + ". Try again.");
  }

  private synchronized Open hold() {
    if (closed) {
      throw new IllegalStateException("the session is closed");
    }
    Open known = open;
    if (known == null) {
      known = openSession();
      open = known;
    }
    known.session().holdAgain();
    return known;
  }

  private Open openSession() {
    UnaskedApprovals unasked = new UnaskedApprovals();
    Session.Builder builder =
        host.newSession()
            .attribute(Attribute.USER, user)
            .callLimit(options.callLimit().orElse(USUAL_CALL_LIMIT))
            .onApproval(unasked);
    options.customizer().accept(user, builder);
    Session session = builder.id(id).open();
    // A client's roots are on its own machine, and no companion can reach this one.
    var serving =
        new SessionServer.Options(
            options.callLimit().isEmpty(),
            /* followRoots= */ false,
            /* remote= */ true,
            List.of(),
            unasked);
    Wakes none = new Wakes(host, session, null, false, false);
    return new Open(session, new SessionServer(host, session, none, this::ifHeld, serving));
  }

  private void endUse() {
    lastUse = clock.now();
    if (uses.decrementAndGet() == 0 && named && host.hasStore()) {
      clock.schedule(LINGER, () -> clock.execute(this::giveWayIfUnused));
    }
  }

  /** A use that begins after this has looked waits for the lock, and then holds again. */
  private synchronized void giveWayIfUnused() {
    Open known = open;
    if (known != null && uses.get() == 0 && clock.now().minus(lastUse).compareTo(LINGER) >= 0) {
      known.session().control().giveWay();
    }
  }
}
