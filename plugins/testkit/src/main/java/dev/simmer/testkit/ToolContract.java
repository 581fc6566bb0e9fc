package dev.simmer.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.simmer.host.Call;
import dev.simmer.host.ToolDefinition;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * What every slow tool must do, as tests to inherit. A later release may add to them.
 *
 * <pre><code>
 * class ReportContractTest extends ToolContract {
 *   &#64;Override
 *   protected TestHost newHost() {
 *     return TestHost.of(new ReportPlugin());
 *   }
 *
 *   &#64;Override
 *   protected Call startSlowCall(TestHost host) {
 *     return host.call("report", Map.of("quarter", "2026-Q4"));
 *   }
 * }
 * </code></pre>
 */
@Isolated("counts the threads, processes and files of the whole JVM")
public abstract class ToolContract {
  /** Just short of the five seconds that the host waits for a stopped tool to return. */
  private static final Duration WITHIN_GRACE = Duration.ofMillis(4_999);

  private static final int LEAK_ROUNDS = 3;

  /** Creates the tests. */
  protected ToolContract() {}

  /** Returns a new host on the manual clock, with a new instance of the plugin. */
  protected abstract TestHost newHost();

  /** Starts a call in the foreground that goes on until it is stopped or the clock moves. */
  protected abstract Call startSlowCall(TestHost host);

  /** Each tool has a description, and a schema in the subset that providers have in common. */
  @Test
  public final void schemaIsValid() {
    try (TestHost host = newHost()) {
      List<String> problems = host.session().tools().stream().flatMap(SchemaRules::check).toList();
      assertTrue(problems.isEmpty(), () -> String.join("\n", problems));
    }
  }

  /** Tools and prompt are the same bytes in another host, after a call and after a reload. */
  @Test
  public final void schemaAndPromptAreStable() {
    try (TestHost host = newHost();
        TestHost other = newHost()) {
      List<String> first = cachedText(host);
      assertEquals(first, cachedText(other), "The tools or the prompt differ between hosts");
      abort(host, underWay(host));
      assertEquals(first, cachedText(host), "The tools or the prompt changed with a call");
      host.host().reload();
      assertEquals(first, cachedText(host), "The tools or the prompt changed with a reload");
    }
  }

  /** The tool returns when its call is cancelled, without the host having to give up on it. */
  @Test
  public final void stopsWhenAborted() {
    try (TestHost host = newHost()) {
      Call call = underWay(host);
      abort(host, call);
      assertEquals(JobStatus.ABORTED, call.job().orElseThrow().status());
    }
  }

  /**
   * Threads, child processes and open files do not pile up as calls are stopped and hosts closed.
   * What is made once and then reused is no leak. A process that leaves the JVM's tree is not seen.
   */
  @Test
  public final void leaksNothing() {
    HangGuard guard = useAndClose();
    Resources before = Resources.now();
    for (int round = 0; round < LEAK_ROUNDS; round++) {
      useAndClose();
    }
    guard.awaitNone(() -> leaksSince(before), "leaks to go");
  }

  private static List<String> leaksSince(Resources before) {
    List<String> grown = Resources.now().grownSince(before, LEAK_ROUNDS);
    // Before JDK 21 an HttpClient cannot be closed. It ends a moment after it has been collected.
    if (grown.stream().anyMatch(leak -> leak.contains("HttpClient-"))) {
      System.gc();
      LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    }
    return grown;
  }

  /**
   * Returns the guard that waits for a tool to stop or a leak to go. This class's own tests expect
   * those waits to fail, so they override it with a shorter one.
   */
  HangGuard verdictGuard(TestHost host) {
    return host.guard();
  }

  private HangGuard useAndClose() {
    try (TestHost host = newHost()) {
      abort(host, underWay(host));
      underWay(host);
      return verdictGuard(host);
    }
  }

  private Call underWay(TestHost host) {
    Call call = startSlowCall(host);
    host.advancePastIo(Duration.ZERO);
    assertTrue(
        !call.result().isDone() && call.job().map(JobHandle::isAlive).orElse(false),
        () -> "The slow call must start a job and block, but gave: " + call.result().getNow(null));
    return call;
  }

  private void abort(TestHost host, Call call) {
    call.cancel();
    host.advancePastIo(WITHIN_GRACE);
    try {
      verdictGuard(host)
          .awaitNone(
              () -> call.result().isDone() ? List.of() : List.of(call.job().orElseThrow().id()),
              "the tool to return after its call was cancelled");
    } finally {
      // Lets the host give up on a tool that did not stop, so that closing need not wait for it.
      host.advancePastIo(Duration.ofMillis(1));
    }
  }

  private static List<String> cachedText(TestHost host) {
    return Stream.concat(
            host.session().tools().stream().map(ToolContract::text),
            Stream.of(host.session().systemPrompt()))
        .toList();
  }

  private static String text(ToolDefinition tool) {
    return tool.name() + ": " + tool.description() + " " + tool.inputSchema();
  }
}
