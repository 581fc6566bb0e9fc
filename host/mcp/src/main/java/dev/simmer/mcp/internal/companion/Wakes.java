package dev.simmer.mcp.internal.companion;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.Call;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.Turn;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.ToolRequest;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects the calls of an MCP client with the companion that wakes its model, if it has one. */
public final class Wakes implements AutoCloseable {
  public static final Attribute<Path> HOOK_INPUT = Attribute.of("mcp.hookInput", Path.class);

  private static final Logger LOG = LoggerFactory.getLogger(Wakes.class);

  /** The last sentence in which the host promises a wake, which follows any output. */
  private static final Pattern PROMISE = Pattern.compile("(?s)^(.*)You will be woken[^.]*\\.");

  /** Nobody can wait for a job that may be a server, as the turn would never end. */
  private static final String NO_PROMISE =
      "It may not wake you: if you cannot finish without it, call jobs wait with its id.";

  private final Host host;
  private final Session session;
  private final HostClock clock;
  private final ModelActivity model;

  /** Keeping warm starts with the first call, by which time the client has said who it is. */
  private final AtomicBoolean warmsFromNextCall = new AtomicBoolean();

  private final AtomicInteger inARow = new AtomicInteger();
  private volatile IntSupplier mostInARow = () -> Integer.MAX_VALUE;
  private List<PluginStatus> plugins;
  private @Nullable AwaitService service;
  private @Nullable Turn endlessTurn;

  public Wakes(
      Host host, Session session, @Nullable Path registry, boolean hasCompanion, boolean keepWarm) {
    this.host = host;
    this.session = session;
    clock = host.clock();
    plugins = host.plugins();
    model = new ModelActivity(session, clock);
    warmsFromNextCall.set(keepWarm && hasCompanion);
    try {
      service = registry == null ? null : new AwaitService(session, clock, registry, model);
    } catch (IOException | UnsupportedOperationException e) {
      if (hasCompanion) {
        LOG.warn("Nothing can wake the model until {} is writable: {}", registry, e.toString());
      }
    }
    if (service != null && hasCompanion) {
      // A handler makes the host promise wakes. The turn keeps it from ever being called, because
      // events are fetched instead: by a waiting companion, or by the next reply.
      endlessTurn = session.beginTurn();
      session.onWake(events -> events.takeBack());
    }
  }

  public boolean arePromised() {
    return endlessTurn != null;
  }

  /** Sends no more refreshes than this between two of the model's calls. */
  public void limitRefreshesInARow(IntSupplier most) {
    mostInARow = most;
  }

  /** Notes that the client renews its own prompt cache, so that a wake for that would be wasted. */
  public void neverKeepWarm() {
    warmsFromNextCall.set(false);
  }

  public void called(Map<String, Object> meta) {
    if (service != null) {
      if (warmsFromNextCall.getAndSet(false)) {
        model.keepWarm(this::refresh);
      }
      inARow.set(0);
      service.called(meta.get("threadId"));
    }
    takeUpReload();
  }

  public void attachHookInput(Call.Builder call) {
    if (service != null) {
      call.attribute(HOOK_INPUT, service.hookInput());
    }
  }

  /** Completes if the user cancels this call in a client that does not say so. */
  public CompletableFuture<Boolean> silentCancellation(ToolRequest request) {
    return service == null
        ? new CompletableFuture<>()
        : GeminiEscape.watch(clock, service.hookInput(), request.name());
  }

  /**
   * Notes a result that is about to be sent, and returns it without a promise that may not hold.
   */
  public ToolResult replying(ToolRequest request, Call call, ToolResult result) {
    if (service == null) {
      return result;
    }
    model.resumes();
    boolean awaited = call.wasAutoDetached() && !request.asksForBackground();
    if (awaited) {
      call.job().map(job -> job.id()).ifPresent(service::awaits);
    } else if (request.awaitsEndings()
        && result.details().get("jobs") instanceof List<?> jobs
        && (jobs.size() == 1 || !request.jobIds().isEmpty())) {
      // A wait for whichever job ends first does not say that the model needs them all.
      for (Object job : jobs) {
        service.awaits(String.valueOf(((Map<?, ?>) job).get("id")));
      }
    }
    service.refresh();
    boolean byChoice = (call.wasHandedOff() && !awaited) || request.isWatch();
    if (!arePromised() || !byChoice || result.isError()) {
      return result;
    }
    String instead = request.isWatch() ? NO_PROMISE.replace("its id", "the pattern") : NO_PROMISE;
    return ToolResult.of(PROMISE.matcher(result.text()).replaceFirst("$1" + instead))
        .withDetails(result.details())
        .withAttachments(result.attachments());
  }

  /** A session takes up reloaded plugins only between turns, so the endless one is begun anew. */
  private synchronized void takeUpReload() {
    if (endlessTurn != null && !plugins.equals(host.plugins()) && !session.control().hasEvents()) {
      plugins = host.plugins();
      endlessTurn.close();
      endlessTurn = session.beginTurn();
    }
  }

  private void refresh(String line) throws IOException {
    if (inARow.incrementAndGet() > mostInARow.getAsInt()) {
      throw new IOException("the application accepts no more wakes in a row");
    }
    requireNonNull(service).wake(line);
  }

  @Override
  public void close() throws IOException {
    // The turn stays open: ending it would hand the waiting events to a handler that tells nobody.
    if (service != null) {
      service.close();
    }
  }
}
