package dev.simmer.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Completion;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.time.HostClock;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.ttl.Model;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The real host, with one session open, on a clock that the test moves.
 *
 * <pre><code>
 * &#64;RegisterExtension final TestHost host = TestHost.of(new ReportPlugin()).ttlSeconds(300);
 *
 * &#64;Test
 * void handsOff() {
 *   Call call = host.call("report", Map.of("quarter", "2026-Q4")); // sleeps for ten minutes
 *   host.advance(Duration.ofSeconds(270));
 *   assertTrue(call.wasHandedOff());
 *   host.advance(Duration.ofSeconds(330));
 *   assertTrue(host.awaitEvent().text().contains("Revenue"));
 * }
 * </code></pre>
 *
 * <p>It starts when first used, so a test can still set it up; after that the set-up methods throw
 * {@link IllegalStateException}. It reads no settings of the user's or the administrator's, and
 * drops the variables that would change Simmer's behaviour. With no {@link #ttlSeconds} or {@link
 * #model} there is no budget.
 *
 * <p>Register it in an instance field, or use it in a try-with-resources. Either way {@link
 * #close()} runs at the end, and checks that every call has ended. Set it up and close it on one
 * thread; the rest is thread-safe.
 */
public final class TestHost implements AfterEachCallback, AutoCloseable {
  private final Setup setup = new Setup();

  @GuardedBy("this")
  private @Nullable Rig rig;

  @GuardedBy("this")
  private boolean closed;

  private TestHost() {}

  /** Returns a host that will have these plugins. */
  public static TestHost of(ToolPlugin... plugins) {
    TestHost host = new TestHost();
    for (ToolPlugin plugin : plugins) {
      host.plugin(plugin);
    }
    return host;
  }

  /** Adds a plugin. */
  public TestHost plugin(ToolPlugin plugin) {
    return customize(host -> host.plugin(plugin));
  }

  /** Sets a dotted key; see {@link Configuration.Builder#set(String, Object)}. */
  public TestHost setting(String key, Object value) {
    return setUp(() -> setup.configuration.set(key, value));
  }

  /** Adds a settings file, which a {@linkplain Host#reload() reload} reads again. */
  public TestHost settingsFile(Path file) {
    return setUp(() -> setup.configuration.file(file));
  }

  /** Sets a variable in the host's environment, which is otherwise the JVM's. */
  public TestHost variable(String name, String value) {
    return setUp(() -> setup.environment.put(name, value));
  }

  /**
   * Sets the cache's lifetime. The budget is that less the safety buffer, which is 30 seconds by
   * default.
   */
  public TestHost ttlSeconds(int seconds) {
    return setting("promptCache.ttlSeconds", seconds);
  }

  /** Sets the main session's model. */
  public TestHost model(Model model) {
    return mainSession(main -> main.model(model));
  }

  /** Gives the main session a call limit, as an MCP server does. */
  public TestHost callLimit(Duration limit) {
    return mainSession(main -> main.callLimit(limit));
  }

  /**
   * Sets anything else about the main session, such as its user, its variables or its tools.
   *
   * @since 0.2.0
   */
  public TestHost mainSession(Consumer<Session.Builder> options) {
    return setUp(() -> setup.mainSession = setup.mainSession.andThen(options));
  }

  /**
   * Gives sessions nobody to ask, so that a call that needs approval is refused.
   *
   * @since 0.2.0
   */
  public TestHost withoutApprovals() {
    return setUp(() -> setup.approvals = false);
  }

  /** Gives sessions no means to wake the agent. Events wait for {@link Session#takeEvents()}. */
  public TestHost withoutWakes() {
    return setUp(() -> setup.wakes = false);
  }

  /**
   * Gives the host a store in memory, so that it can be {@linkplain #restart() restarted}.
   *
   * @since 0.2.0
   */
  public TestHost restartable() {
    return setUp(() -> setup.store = InboxStore.inMemory());
  }

  /** Runs on real time, for tests in which real processes must meet real deadlines. */
  public TestHost systemClock() {
    return setUp(() -> setup.clock = HostClock.system());
  }

  /**
   * Sets how long, in real time, a wait may last before the test fails. The default is one minute.
   * It may be changed at any time.
   */
  public TestHost hangGuard(Duration limit) {
    setup.guard = new HangGuard(limit);
    return this;
  }

  /** Sets anything else, such as a plugin directory, but not the clock or the configuration. */
  public TestHost customize(Consumer<Host.Builder> change) {
    return setUp(() -> change.accept(setup.host));
  }

  /** Starts a call in the main session, and returns at once. */
  public Call call(String tool, Map<String, ?> arguments) {
    return session().call(tool, arguments);
  }

  /** Starts a call in the main session, with arguments in JSON. */
  public Call call(String tool, String jsonArguments) {
    return session().call(tool, jsonArguments);
  }

  /** Makes a call in the main session and {@linkplain #await awaits} its result. */
  public ToolResult run(String tool, Map<String, ?> arguments) {
    return await(call(tool, arguments));
  }

  /** Makes a call with arguments in JSON and {@linkplain #await awaits} its result. */
  public ToolResult run(String tool, String jsonArguments) {
    return await(call(tool, jsonArguments));
  }

  /** Waits for a call's result, which may be a hand-off's notice. The clock does not move. */
  public ToolResult await(Call call) {
    return setup.guard.await(call.result(), "the call's result");
  }

  /**
   * Waits in real time until {@code condition} holds, as for a tool that talks to a server to
   * report some progress. The clock does not move.
   *
   * @param what names the condition if the test fails
   * @since 0.2.0
   */
  public void awaitUntil(String what, BooleanSupplier condition) {
    setup.guard.awaitNone(
        () -> condition.getAsBoolean() ? List.of() : List.of("It never came."), what);
  }

  /**
   * Moves the clock on, and returns when every timer that fell due has fired and the work that it
   * caused has finished or blocked; see {@link ManualClock#advance}. {@link
   * dev.simmer.sdk.Job#sleep} follows this clock. A tool that is waiting for a socket, a process or
   * a future holds the clock back until it has its answer, or for three real seconds.
   *
   * @throws IllegalStateException on the {@linkplain #systemClock() system clock}
   */
  public void advance(Duration duration) {
    ManualClock clock = manualClock();
    Rig started = rig();
    setup.guard.run(() -> started.advance(clock, duration), "every tool to block or return");
  }

  /** Like {@link #advance}, for a tool whose I/O is meant to have no end. */
  void advancePastIo(Duration duration) {
    ManualClock clock = manualClock();
    var unused = rig();
    setup.guard.run(() -> clock.advance(duration), "every tool to block or return");
  }

  private ManualClock manualClock() {
    if (setup.clock instanceof ManualClock clock) {
      return clock;
    }
    throw new IllegalStateException("The system clock cannot be advanced.");
  }

  /**
   * Replaces the host with a new one that has the same plugins, as a deploy does, and opens the
   * main session there. Calls that are blocking are handed off. A job that is parked, awaits
   * approval or has a {@linkplain dev.simmer.sdk.Job#checkpoint checkpoint} goes on, and any other
   * is stopped. The record of events and wakes starts afresh.
   *
   * @throws IllegalStateException unless the host is {@link #restartable()}
   * @since 0.2.0
   */
  public void restart() {
    if (setup.store == null) {
      throw new IllegalStateException("Only a host that was set up as restartable() can restart.");
    }
    rig().restart();
  }

  /**
   * Plays the system that calls a {@linkplain dev.simmer.sdk.Job#park() parked} job back.
   *
   * @param tokenOrUrl what the tool gave that system
   * @since 0.3.0
   */
  public Completion complete(String tokenOrUrl, String body) {
    return host().jobs().complete(tokenOrUrl.substring(tokenOrUrl.lastIndexOf('/') + 1), body);
  }

  /** Waits for the main session's next event; see {@link TestSession#awaitEvent()}. */
  public Event awaitEvent() {
    return rig().main().awaitEvent();
  }

  /**
   * Waits for the main session's next call that needs approval; see {@link
   * TestSession#awaitApproval()}.
   *
   * @since 0.2.0
   */
  public Approval awaitApproval() {
    return rig().main().awaitApproval();
  }

  /** Returns every event that has woken the main session so far, oldest first. */
  public List<Event> events() {
    return rig().main().events();
  }

  /** Returns the message of each of the main session's wakes so far, oldest first. */
  public List<String> wakes() {
    return rig().main().wakes();
  }

  /** Returns the main session. */
  public Session session() {
    return rig().main().session();
  }

  /** Opens another session, in the same {@link #directory()} unless {@code options} set another. */
  public TestSession openSession(Consumer<Session.Builder> options) {
    return rig().open(options);
  }

  /** Returns the host itself. */
  public Host host() {
    return rig().host();
  }

  /** Returns the empty, temporary directory in which sessions work. It does not start the host. */
  public Path directory() {
    return setup.directory();
  }

  /** Closes the host when it is registered as an extension. */
  @Override
  public void afterEach(ExtensionContext context) {
    close();
  }

  /**
   * Closes the host, which stops its jobs, and deletes the directory.
   *
   * @throws AssertionError if a tool is still running, a call did not come to exactly one end, or
   *     an event was delivered twice or to the wrong session
   */
  @Override
  public void close() {
    Rig started;
    synchronized (this) {
      started = closed ? null : rig;
      closed = true;
    }
    try {
      if (started != null) {
        started.closeAndCheck();
      }
    } finally {
      setup.deleteDirectory();
    }
  }

  HangGuard guard() {
    return setup.guard;
  }

  private synchronized TestHost setUp(Runnable change) {
    if (rig != null) {
      throw new IllegalStateException("The host has started. Set it up before its first use.");
    }
    change.run();
    return this;
  }

  private synchronized Rig rig() {
    if (rig == null) {
      if (closed) {
        throw new IllegalStateException("The host is closed.");
      }
      rig = new Rig(setup);
    }
    return rig;
  }
}
