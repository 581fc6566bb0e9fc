package dev.simmer.store;

import dev.simmer.host.Call;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.store.contract.Samples;
import dev.simmer.terminal.TerminalPlugin;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;

/**
 * A host whose commands outlive it, as a program. It adopts what its predecessors left, starts
 * commands that print numbered lines, and exits once every job has ended. Its arguments are the
 * store, the directory for logs, a seed, and how many commands to start.
 */
final class CountingHost {
  private CountingHost() {}

  public static void main(String[] arguments) throws InterruptedException {
    Configuration settings = Configuration.builder().set("terminal.surviveSeconds", 90).build();
    try (JdbcStore store =
            JdbcStore.builder(arguments[0]).logDirectory(Path.of(arguments[1])).open();
        Host host =
            Host.builder()
                .plugin(new TerminalPlugin())
                .configuration(settings)
                .store(store)
                .build()) {
      say("opening");
      Session session = host.newSession().id(Samples.SESSION).open();
      session.onWake(
          batch -> {
            batch.events().forEach(event -> say("event " + event.jobId() + " " + event.id()));
            batch.acknowledge();
            batch.events().forEach(event -> say("acknowledged " + event.jobId()));
          });
      say("opened");
      Random random = new Random(Long.parseLong(arguments[2]));
      for (int i = 0; i < Integer.parseInt(arguments[3]); i++) {
        count(session, i % 2 == 0, random);
      }
      session.awaitNothingOwed();
    }
  }

  /** Some of these end under this host, some under none, and some under a later one. */
  private static void count(Session session, boolean onTerminal, Random random)
      throws InterruptedException {
    int burst = 1 << random.nextInt(10);
    int lines = burst * (1 + random.nextInt(random.nextBoolean() ? 20 : 200));
    int code = random.nextInt(100);
    String command =
        "for ((i = 1; i <= %d; i++)); do echo \"<$i>\"; ((i %% %d)) || sleep 0.02; done; exit %d"
            .formatted(lines, burst, code);
    Call call =
        onTerminal
            ? session.call("bash", Map.of("command", command, "run_in_background", true))
            : session.call("process", Map.of("action", "start", "command", command));
    call.await();
    say("notice " + call.job().orElseThrow().id() + " " + lines + " " + code);
  }

  private static void say(String line) {
    System.out.print(line + "\n");
  }
}
