package dev.simmer.benchmarks.parked;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A JVM that holds one system's waits. It answers in lines, and ends when its input does. */
final class Worker implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Process process;
  private final Map<String, BlockingQueue<String>> lines = new ConcurrentHashMap<>();

  Worker(Class<?> main, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Thread reader = new Thread(() -> process.inputReader(UTF_8).lines().forEach(this::file));
    reader.setDaemon(true);
    reader.start();
  }

  /** Gives each line of the JVM's input to {@code handler}, and exits at its end. */
  static void serve(Consumer<String> handler) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(handler);
    System.exit(0);
  }

  /** Sends a command, and returns the rest of the line that begins with its first word. */
  String ask(String command) throws IOException, InterruptedException {
    process.getOutputStream().write((command + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return next(command.replaceFirst(" .*", ""));
  }

  String next(String word) throws InterruptedException {
    return poll(word, PATIENCE)
        .orElseThrow(() -> new IllegalStateException("no line \"" + word + "\" came"));
  }

  Optional<String> poll(String word, Duration patience) throws InterruptedException {
    return Optional.ofNullable(queue(word).poll(patience.toMillis(), TimeUnit.MILLISECONDS));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void file(String line) {
    int space = (line + " ").indexOf(' ');
    queue(line.substring(0, space)).add(line.substring(space).strip());
  }

  private BlockingQueue<String> queue(String word) {
    return lines.computeIfAbsent(word, unused -> new LinkedBlockingQueue<>());
  }
}
