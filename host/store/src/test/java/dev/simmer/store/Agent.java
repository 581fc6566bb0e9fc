package dev.simmer.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.Call;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.contract.Samples;
import dev.simmer.terminal.TerminalPlugin;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;

/**
 * A real host with the real terminal, as a program. It takes a command a line, and prints a line
 * for each thing that happens, after it has happened. {@link AgentProcess} drives it.
 */
final class Agent {
  private final Host host;
  private Session session;

  private Agent(Host host) {
    this.host = host;
  }

  public static void main(String[] arguments) throws Exception {
    say("starting");
    Timeouts standard = Timeouts.STANDARD;
    Duration silence = Duration.parse(arguments[2]);
    try (JdbcStore store =
            JdbcStore.builder(arguments[0])
                .logDirectory(Path.of(arguments[1]))
                .timeouts(
                    new Timeouts(
                        standard.request(),
                        Duration.parse(arguments[3]),
                        Duration.ofSeconds(2),
                        silence,
                        Place.HEARTBEAT))
                .open();
        Host host =
            Host.builder()
                .plugin(new TerminalPlugin())
                .plugin(new RemoteBuilds())
                .store(store)
                .build()) {
      Agent agent = new Agent(host);
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        try {
          say("done " + agent.obey(line.split(" ", 2)));
        } catch (StoreException e) {
          say("done " + e.getMessage());
        }
      }
    }
  }

  private String obey(String[] command) throws InterruptedException {
    switch (command[0]) {
      case "open" -> open();
      case "release" -> session.release();
      case "settle" -> session.awaitNothingOwed();
      case "churn" -> churn(new Random(Long.parseLong(command[1])));
      default -> {
        return session.call(command[0], command[1]).await().text();
      }
    }
    return "ok";
  }

  private void open() {
    session =
        host.newSession()
            .id(Samples.SESSION)
            .onDisplaced(rival -> say("displaced " + rival))
            .open();
    session.onWake(
        batch -> {
          for (Event event : batch.events()) {
            say(
                "event %s %s %s"
                    .formatted(event.jobId(), event.payload().get("status"), event.text()));
          }
          batch.acknowledge();
          batch.events().forEach(event -> say("acknowledged " + event.jobId()));
        });
  }

  /** Starts jobs until the process is killed: quick ones, ones that race their wait, slow ones. */
  private void churn(Random random) throws InterruptedException {
    while (true) {
      String command =
          "echo begun; sleep " + (random.nextInt(5) == 0 ? 600 : random.nextInt(40) / 1000.0);
      Call call =
          random.nextBoolean()
              ? session.call("bash", Map.of("command", command, "run_in_background", true))
              : session.call(
                  "process",
                  Map.of("action", "run", "command", command, "waitMs", random.nextInt(30)));
      call.await();
      say(call.wasHandedOff() ? "notice " + call.job().orElseThrow().id() : "foreground");
      // Wakes come only between calls.
      Thread.sleep(random.nextInt(20));
    }
  }

  private static void say(String line) {
    System.out.print(line.replaceAll("\\R", " ") + "\n");
  }
}
