package dev.simmer.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** JVMs that each run a {@link ClusterInstance}, and a round-robin balancer in front of them. */
final class Cluster implements AutoCloseable {
  record Instance(Process process, int port) {}

  private final HttpClient http = HttpClient.newHttpClient();
  private final List<Process> started = new CopyOnWriteArrayList<>();
  private final List<Instance> inRotation = new CopyOnWriteArrayList<>();
  private final AtomicInteger requests = new AtomicInteger();
  private final String storeUrl;
  private final Path directory;

  Cluster(String storeUrl, Path directory) throws IOException {
    this.storeUrl = storeUrl;
    this.directory = directory;
    Files.createFile(replies());
  }

  /** Returns the file in which the instances' tool notes what it does. */
  Path starts() {
    return directory.resolve("starts");
  }

  /** Returns the file in which the instances' listener notes each reply's key and id. */
  Path replies() {
    return directory.resolve("replies");
  }

  List<Instance> inRotation() {
    return List.copyOf(inRotation);
  }

  /** Starts instances side by side, each as if on a machine of its own, and waits for them. */
  void start(int count) throws IOException {
    int first = started.size();
    for (int number = first; number < first + count; number++) {
      Path home = directory.resolve("instance-" + number);
      ProcessBuilder builder =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-XX:-UsePerfData",
              "-Djava.io.tmpdir=" + directory,
              ClusterInstance.class.getName(),
              storeUrl,
              starts().toString(),
              replies().toString());
      builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
      builder.environment().put("XDG_STATE_HOME", home.toString());
      started.add(builder.redirectError(new File(home + ".log")).start());
    }
    for (Process process : List.copyOf(started).subList(first, first + count)) {
      String port = process.inputReader(UTF_8).readLine();
      assertThat(port).as("the port of an instance, whose log is in " + directory).isNotNull();
      inRotation.add(new Instance(process, Integer.parseInt(port)));
    }
  }

  /** Sends a signal. The balancer notices at once, but the requests under way are on their own. */
  void signal(Instance instance, String signal) throws IOException {
    String pid = Long.toString(instance.process().pid());
    Process kill = new ProcessBuilder("bash", "-c", "kill -s $0 $1", signal, pid).start();
    assertThat(kill.onExit().join().exitValue()).as("signal to %s", instance.process()).isZero();
    if (signal.equals("CONT")) {
      inRotation.add(instance);
    } else {
      inRotation.remove(instance);
    }
  }

  /** Asks the next instance in turn, and returns its answer unless it gives none or an error. */
  Optional<JsonNode> post(String operation, String user, String argument) {
    List<Instance> instances = inRotation();
    int port = instances.get(requests.getAndIncrement() % instances.size()).port();
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:%d/%s/%s".formatted(port, operation, user)))
            .timeout(Duration.ofMinutes(2))
            .POST(BodyPublishers.ofString(argument))
            .build();
    return http.sendAsync(request, BodyHandlers.ofString())
        .handle((response, failure) -> Optional.ofNullable(response))
        .join()
        .filter(response -> response.statusCode() == 200)
        .map(HttpResponse::body)
        .map(ClusterInstance.JSON::readTree);
  }

  @Override
  public void close() {
    // The exit of a process that ended long ago would be awaited by its id, which may be another's.
    started.removeIf(process -> !process.isAlive());
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
