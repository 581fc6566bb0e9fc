package dev.simmer.benchmarks.speed;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.simmer.benchmarks.speed.Samples.Schedule;
import dev.simmer.benchmarks.speed.Samples.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Measures the time from starting {@code simmer mcp} to its reply to {@code initialize}. Every
 * server gets the same few variables, because one such as {@code NODE_EXTRA_CA_CERTS} can slow a
 * start severalfold.
 */
final class Startup {
  private final Path home;
  private final Path installation;

  private Startup(Path home) {
    this.home = home;
    installation = home.resolve("simmer");
  }

  static List<Figure> measure(boolean quick) throws Exception {
    Path home = Files.createTempDirectory("simmer-startup");
    try {
      return new Startup(home).figures(new Schedule(quick ? 3 : 15, 1, Duration.ofMillis(200)));
    } finally {
      delete(home);
    }
  }

  private List<Figure> figures(Schedule schedule) throws Exception {
    Programs.run("cp", "-R", Programs.INSTALLATION.toString(), installation.toString());
    ProcessBuilder tuned = simmer(installation.resolve("bin/simmer"));
    ProcessBuilder plain = simmer(installation.resolve("bin/simmer"));
    plain.environment().put("SIMMER_JAVA_DEFAULTS", "off");
    ProcessBuilder peer = withMinimalEnvironment(Programs.peer());
    List<Trial> trials =
        new ArrayList<>(
            List.of(
                () -> firstStart(tuned),
                () -> firstReply(tuned),
                () -> firstReply(plain),
                () -> firstReply(peer)));
    Optional<Path> other = Programs.otherLauncher();
    other.ifPresent(launcher -> trials.add(() -> firstReply(simmer(launcher))));

    List<Samples> times = schedule.run(trials.toArray(Trial[]::new));
    Samples later = times.get(1);
    String name = "simmer mcp to its first reply";
    List<Figure> figures = new ArrayList<>();
    figures.add(new Figure(name, "ms", later, "default JVM flags", times.get(2)));
    figures.add(new Figure(name, "ms", later, Programs.PEER, times.get(3)));
    other.ifPresent(it -> figures.add(new Figure(name, "ms", later, it.toString(), times.get(4))));
    figures.add(
        new Figure("an installation's first start", "ms", times.get(0), "a later start", later));
    return figures;
  }

  /** Starts without a class archive, and then waits until the launcher has made one. */
  private double firstStart(ProcessBuilder server) throws IOException, InterruptedException {
    Path cache = installation.resolve("cache");
    delete(cache);
    Files.createDirectory(cache);
    double millis = firstReply(server);
    while (!holdsOnlyAnArchive(cache)) {
      Thread.sleep(100);
    }
    return millis;
  }

  private ProcessBuilder simmer(Path launcher) {
    return withMinimalEnvironment(
        new ProcessBuilder(launcher.toString(), "mcp")
            .redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  private ProcessBuilder withMinimalEnvironment(ProcessBuilder server) {
    Map<String, String> variables = server.environment();
    variables.keySet().retainAll(List.of("PATH"));
    variables.put("HOME", home.toString());
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("LANG", "C.UTF-8");
    return server;
  }

  private static double firstReply(ProcessBuilder server) throws IOException {
    try (McpClient client = new McpClient(server)) {
      return client.millisToFirstReply();
    }
  }

  private static boolean holdsOnlyAnArchive(Path cache) throws IOException {
    try (Stream<Path> listing = Files.list(cache)) {
      List<Path> files = listing.toList();
      return files.size() == 1 && files.get(0).toString().endsWith(".jsa");
    }
  }

  private static void delete(Path directory) throws IOException {
    if (Files.exists(directory)) {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
