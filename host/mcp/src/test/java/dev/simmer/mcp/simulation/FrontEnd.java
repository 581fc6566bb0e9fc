package dev.simmer.mcp.simulation;

import dev.simmer.host.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The agent's side of a session, for as long as one host has that open. It checks that each call
 * has one result, by its deadline.
 */
abstract class FrontEnd {
  static final Duration CALL_LIMIT = Duration.ofSeconds(4);

  final World world;
  final Machine machine;
  final Session session;
  final List<Request> requests = new ArrayList<>();
  boolean displaced;
  private final Duration openedAt;
  private boolean failNext;

  static final class Request {
    Map<String, ?> arguments;
    Duration sent;
    Duration answered;
    String text;
    boolean cancelled;
  }

  FrontEnd(World world, Machine machine, Session session, Duration openedAt) {
    this.world = world;
    this.machine = machine;
    this.session = session;
    this.openedAt = openedAt;
  }

  abstract void send(int id, String tool, Map<String, ?> arguments);

  abstract void cancel(int id, Request request, boolean evenLate);

  /** Ends whatever serves the session. No call is under way any more. */
  abstract void hangUp();

  final void call(String tool, Map<String, ?> arguments) {
    Request request = new Request();
    request.arguments = arguments;
    request.sent = machine.now();
    requests.add(request);
    note("call " + (requests.size() - 1) + ": " + tool + " " + arguments);
    send(requests.size() - 1, tool, arguments);
  }

  final void cancel(int callsAgo, boolean evenLate) {
    int id = requests.size() - 1 - callsAgo;
    if (id >= 0 && !requests.get(id).cancelled) {
      if (requests.get(id).arguments.get("name") instanceof String name) {
        world.history.work(name).stopWasSent = true;
      }
      cancel(id, requests.get(id), evenLate);
    }
  }

  final void note(String what) {
    world.history.note(machine.name + ": " + what);
  }

  final void failNextDelivery() {
    failNext = true;
  }

  /** Stands just before a text leaves the host, where it may fail and the host may die. */
  final void deliverOrFail(boolean alive) throws IOException {
    if (!alive || failNext) {
      failNext = false;
      note("a delivery fails");
      throw new IOException("A delivery fails, on purpose.");
    }
  }

  /** Only a host that may have been displaced unawares may repeat what the store knows was used. */
  final void offered(String jobId) {
    if (world.store.hasAcknowledged(jobId)
        && !machine.wasDisturbedSince(openedAt)
        && !world.history.failedOverSince(openedAt)
        && !world.model.hasDroppedNewsOf(jobId)) {
      world.history.fault("an event came after its acknowledgement was stored: " + jobId);
    }
  }

  final void answered(int id) {
    Request request = requests.get(id);
    boolean late =
        machine.now().minus(request.sent).compareTo(CALL_LIMIT) > 0
            && !machine.wasFrozenSince(request.sent)
            && !mayBeStopped(request);
    if (request.answered != null || late) {
      world.history.fault("a call had a second result, or a late one: " + id + machine.name);
    }
    request.answered = machine.now();
  }

  /** A call that is being stopped is not handed off, and waits for its tool instead. */
  private boolean mayBeStopped(Request request) {
    return request.arguments.get("name") instanceof String name
        && world.history.work(name).stopWasSent;
  }

  final boolean hasAnsweredAll() {
    return requests.stream().allMatch(request -> request.answered != null || request.cancelled);
  }
}
