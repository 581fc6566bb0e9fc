package dev.simmer.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolPlugin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks the rules that hold in every test: each call goes through its steps in order, and each
 * event reaches its own session once.
 */
final class Invariants implements ToolPlugin, SessionListener {
  enum Step {
    REFUSED,
    STARTED,
    HANDED_OFF,
    ENDED
  }

  // The key holds the session object rather than its id, because a session that is opened again
  // numbers its calls from 1 again.
  private record CallKey(ExtensionContext session, long number, String tool) {
    @Override
    public String toString() {
      return "call " + number + " (" + tool + ")";
    }
  }

  @GuardedBy("this")
  private final Map<Object, Step> openCalls = new HashMap<>();

  @GuardedBy("this")
  private final Set<Object> finishedCalls = new HashSet<>();

  @GuardedBy("this")
  private final Set<List<String>> delivered = new HashSet<>();

  @GuardedBy("this")
  private final List<String> violations = new ArrayList<>();

  @Override
  public void register(Registry registry) {
    registry.addListener(this);
  }

  @Override
  public void onCall(ToolCall call) {
    step(keyOf(call), Step.STARTED);
  }

  @Override
  public void onRefusal(Outcome outcome) {
    step(keyOf(outcome.call()), Step.REFUSED);
  }

  @Override
  public void onHandOff(Outcome outcome) {
    step(keyOf(outcome.call()), Step.HANDED_OFF);
  }

  @Override
  public void onEnding(Outcome outcome) {
    step(keyOf(outcome.call()), Step.ENDED);
  }

  @Override
  public void onHandOver(Outcome outcome) {
    onEnding(outcome);
  }

  synchronized void step(Object call, Step step) {
    Step last = openCalls.get(call);
    boolean inOrder =
        switch (step) {
          case REFUSED, STARTED -> last == null && !finishedCalls.contains(call);
          case HANDED_OFF -> last == Step.STARTED;
          case ENDED -> last != null;
        };
    if (!inOrder) {
      violations.add(call + " was " + step + " out of order");
    } else if (step == Step.REFUSED || step == Step.ENDED) {
      openCalls.remove(call);
      finishedCalls.add(call);
    } else {
      openCalls.put(call, step);
    }
  }

  synchronized void delivered(String sessionId, Event event) {
    if (!event.sessionId().equals(sessionId)) {
      violations.add(event + " went to another session");
    }
    if (!delivered.add(List.of(sessionId, event.id()))) {
      violations.add(event + " was delivered twice");
    }
  }

  /** A job that a host leaves to the next one does not end on the first. */
  synchronized void forgetOpenCalls() {
    openCalls.clear();
  }

  synchronized List<String> unfinishedCalls() {
    return openCalls.keySet().stream().map(Object::toString).toList();
  }

  synchronized void check() {
    if (!violations.isEmpty()) {
      throw new AssertionError(String.join("\n", violations));
    }
  }

  private static CallKey keyOf(ToolCall call) {
    return new CallKey(call.context(), call.number(), call.tool());
  }
}
