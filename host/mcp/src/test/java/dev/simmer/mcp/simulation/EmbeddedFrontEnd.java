package dev.simmer.mcp.simulation;

import dev.simmer.host.Call;
import dev.simmer.host.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** An agent loop that calls the session directly and is woken. */
final class EmbeddedFrontEnd extends FrontEnd {
  private final Map<Integer, Call> calls = new HashMap<>();

  EmbeddedFrontEnd(World world, Machine machine, Session session, Duration openedAt) {
    super(world, machine, session, openedAt);
    session.onWake(
        batch -> {
          batch.events().forEach(event -> offered(event.jobId()));
          deliverOrFail(machine.survivesAStep());
          world.model.read(batch.message(), machine);
        });
  }

  @Override
  void send(int id, String tool, Map<String, ?> arguments) {
    Call call;
    try {
      call = session.newCall(tool).arguments(arguments).acknowledgeByHand().start();
    } catch (IllegalStateException notHeld) {
      note("call " + id + " is turned away: " + notHeld.getMessage());
      answered(id);
      return;
    }
    calls.put(id, call);
    var unused =
        call.result()
            .thenAccept(
                result -> {
                  answered(id);
                  machine.run(() -> pass(call, result.text()));
                });
  }

  @Override
  void cancel(int id, Request request, boolean evenLate) {
    if (calls.containsKey(id)) {
      note("cancel " + id);
      calls.get(id).cancel();
    }
  }

  @Override
  void hangUp() {}

  private void pass(Call call, String text) {
    if (machine.survivesAStep()) {
      world.model.read(text, machine);
      call.acknowledge();
    }
  }
}
