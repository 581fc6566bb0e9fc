package dev.simmer.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.time.ManualClock;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Hosts that share a store in memory and a manual clock, with tools that do as they are told. */
final class Cluster implements AfterEachCallback {
  record Task(@Nullable Boolean ask) {}

  /** One host, whose store a test can make fail. */
  record Node(Host host, FaultyStore faulty) {
    Jobs jobs() {
      return host.jobs();
    }
  }

  final ManualClock clock = new ManualClock();
  final MemoryStore store = new MemoryStore(clock);
  final Configuration.Builder configuration =
      Configuration.builder().environment(Map.of()).managedFile(Path.of("target", "no-such-file"));
  final List<Event> events = new CopyOnWriteArrayList<>();
  final List<String> heard = new CopyOnWriteArrayList<>();
  final List<String> announced = new CopyOnWriteArrayList<>();
  final List<String> displacedBy = new CopyOnWriteArrayList<>();
  final List<Approval> asked = new CopyOnWriteArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, Tool<Task>> tools = new HashMap<>();
  private final Map<String, Tool<Map<String, String>>> resumers = new HashMap<>();
  Timing timing = Timing.standard();

  void tool(String name, Tool<Task> tool) {
    tools.put(name, tool);
  }

  void resumer(String name, Tool<Map<String, String>> resumer) {
    resumers.put(name, resumer);
  }

  Node start(String name) {
    FaultyStore faulty = new FaultyStore(clock, store.anotherHost(name));
    Node node = new Node(builder(name).store(faulty.store).build(), faulty);
    nodes.add(node);
    return node;
  }

  Node startWithoutAStore() {
    Node node = new Node(builder("alone").build(), new FaultyStore(clock));
    nodes.add(node);
    return node;
  }

  Session open(Node node) {
    Session session = open(node, "s");
    advance(0);
    return session;
  }

  void openOnMail(Node node) {
    node.host().onMail(id -> open(node, id));
    advance(0);
  }

  Call call(Session session, String tool, boolean ask) {
    Call call = session.call(tool, ask ? Map.of("ask", true) : Map.of());
    advance(0);
    return call;
  }

  /** Cuts a host off from the store, so that the others take it for gone. */
  void cutOff(Node node) {
    node.faulty().fail(new StoreException("The store is out of reach."), "*");
    node.faulty().memory.setGone(true);
    advance(0);
  }

  void reconnect(Node node) {
    node.faulty().recover();
    node.faulty().memory.setGone(false);
    advance(10);
  }

  void advance(long seconds) {
    clock.advance(Duration.ofSeconds(seconds));
  }

  Event onlyEvent() {
    assertThat(events).hasSize(1);
    return events.get(0);
  }

  @Override
  public void afterEach(ExtensionContext unused) {
    nodes.forEach(node -> node.faulty().recover());
    nodes.forEach(node -> node.host().close());
    advance(0);
  }

  private Session open(Node node, String id) {
    Session session =
        node.host()
            .newSession()
            .id(id)
            .model(Rig.FIVE_MINUTES)
            .attribute(Attribute.USER, "ada")
            .onApproval(asked::add)
            .onDisplaced(displacedBy::add)
            .open();
    session.onWake(batch -> events.addAll(batch.events()));
    return session;
  }

  private Host.Builder builder(String name) {
    return Host.builder()
        .clock(clock)
        .configuration(configuration.build())
        .plugin(registry -> register(registry, name));
  }

  private void register(Registry registry, String host) {
    tools.forEach(
        (name, tool) ->
            registry.addTool(
                ToolSpec.builder(name, name, Task.class).timing(task -> timing).build(),
                (task, job) -> {
                  heard.add(host + " starts " + job.id());
                  return tool.run(task, job);
                }));
    resumers.forEach(registry::addResumer);
    registry.addHook(
        new ToolHook() {
          @Override
          public Optional<String> question(ToolCall call) {
            return Optional.of("Sure?").filter(question -> call.arguments().containsKey("ask"));
          }

          @Override
          public boolean needsAnotherApprover(ToolCall call) {
            return true;
          }
        });
    registry.addListener(
        new SessionListener() {
          @Override
          public void onDecision(Decision decision) {
            heard.add(
                host
                    + " approved "
                    + decision.approved()
                    + " by "
                    + decision.decidedBy().orElse("nobody"));
          }

          @Override
          public void onQuestion(ToolCall call, String jobId, String text) {
            announced.add(jobId + " " + text);
          }

          @Override
          public void onHandOff(Outcome outcome) {
            outcome.requestedBy().ifPresent(person -> heard.add(host + " hands off for " + person));
          }

          @Override
          public void onHandOver(Outcome outcome) {
            heard.add(host + " hands over");
          }

          @Override
          public void onEnding(Outcome outcome) {
            outcome.requestedBy().ifPresent(person -> heard.add(host + " stopped for " + person));
          }
        });
  }
}
