package dev.simmer.benchmarks.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.benchmarks.speed.Samples.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a trivial command costs, over MCP and in a large JVM, and how soon an ending is heard. */
final class Latency {
  private static final String WORD = "hello";
  private static final String ECHO = "echo " + WORD;

  private Latency() {}

  static List<Figure> measure(boolean quick) throws Exception {
    Schedule schedule = new Schedule(quick ? 2 : 15, 20, Duration.ofMillis(20));
    List<Figure> figures = new ArrayList<>(overMcp(schedule));
    if (Files.isExecutable(Path.of("/usr/bin/bwrap"))) {
      figures.add(inTheSandbox(schedule));
    } else {
      System.err.println("The sandbox is not measured, because bubblewrap is not installed.");
    }
    String ssh = System.getenv("SIMMER_TEST_SHARED_REMOTE");
    if (ssh != null) {
      figures.addAll(onARemote(schedule, ssh));
    } else {
      System.err.println("A remote is not measured, because sshd is not installed.");
    }
    figures.add(withLiveHeap(schedule, quick ? 256 : 2048));
    figures.add(WakeLatency.measure(schedule));
    return figures;
  }

  private static List<Figure> overMcp(Schedule schedule) throws Exception {
    try (McpClient simmer = new McpClient(Programs.simmer());
        McpClient peer = new McpClient(Programs.peer())) {
      List<Samples> times =
          schedule.run(
              () -> peer.call("run_command", Map.of("command", ECHO), WORD),
              () -> simmer.call("process", Map.of("action", "run", "command", ECHO), WORD),
              () -> simmer.call("bash", Map.of("command", ECHO), WORD));
      return List.of(
          new Figure("echo over MCP, process run", "ms", times.get(1), Programs.PEER, times.get(0)),
          new Figure("echo over MCP, bash", "ms", times.get(2), Programs.PEER, times.get(0)));
    }
  }

  private static Figure inTheSandbox(Schedule schedule) throws Exception {
    ProcessBuilder confining = Programs.simmer();
    confining.environment().put("SIMMER_SANDBOX_ENABLED", "true");
    try (McpClient plain = new McpClient(Programs.simmer());
        McpClient confined = new McpClient(confining)) {
      confined.call("bash", Map.of("command", "cat /proc/$PPID/comm"), "bwrap");
      List<Samples> times =
          schedule.run(
              () -> plain.call("bash", Map.of("command", ECHO), WORD),
              () -> confined.call("bash", Map.of("command", ECHO), WORD));
      return new Figure(
          "echo over MCP, bash, in the sandbox", "ms", times.get(1), "no sandbox", times.get(0));
    }
  }

  /** {@code ssh} has the words of an ssh with ControlMaster, with commas between them. */
  private static List<Figure> onARemote(Schedule schedule, String ssh) throws Exception {
    ProcessBuilder server = Programs.simmer();
    server.environment().put("SIMMER_TERMINAL_REMOTE", ssh);
    ProcessBuilder plain = new ProcessBuilder((ssh + "," + ECHO).split(",", -1));
    try (McpClient simmer = new McpClient(server)) {
      simmer.call("bash", Map.of("command", "echo from $SSH_CLIENT"), "from 127.0.0.1");
      List<Samples> times =
          schedule.run(
              () -> timeProgram(plain),
              () -> simmer.call("process", Map.of("action", "run", "command", ECHO), WORD),
              () -> simmer.call("bash", Map.of("command", ECHO), WORD));
      String baseline = "plain ssh with ControlMaster";
      return List.of(
          new Figure(
              "echo over MCP and ssh, process run", "ms", times.get(1), baseline, times.get(0)),
          new Figure("echo over MCP and ssh, bash", "ms", times.get(2), baseline, times.get(0)));
    }
  }

  private static double timeProgram(ProcessBuilder command)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = command.start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0 || !printed.equals(WORD + "\n")) {
      throw new IOException(command.command() + " printed " + printed);
    }
    return Samples.millisSince(start);
  }

  private static Figure withLiveHeap(Schedule schedule, int mebibytes) throws Exception {
    try (LineProcess small = new LineProcess(Programs.jvm("128m", HeapProbe.class, 0));
        LineProcess large = new LineProcess(Programs.jvm("3g", HeapProbe.class, mebibytes))) {
      List<Samples> times = schedule.run(() -> timeEcho(small), () -> timeEcho(large));
      return new Figure(
          "echo by bash, embedded, " + mebibytes + " MiB live heap",
          "ms",
          times.get(1),
          "a small heap",
          times.get(0));
    }
  }

  private static double timeEcho(LineProcess probe) throws IOException {
    probe.send(WORD);
    return Double.parseDouble(probe.receive());
  }
}
