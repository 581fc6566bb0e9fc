package dev.simmer.store;

import static dev.simmer.store.contract.Samples.await;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** Drives an {@link Agent} in a process of its own. Closing kills it with SIGKILL. */
final class AgentProcess implements AutoCloseable {
  private static final Duration HANG_GUARD = Duration.ofMinutes(2);

  private final Process process;
  private final Path errors;
  private final Thread reader;
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final Semaphore printed = new Semaphore(0);

  /** Starts one that works in {@code directory}, and keeps its logs under it. */
  AgentProcess(String store, Path directory) throws IOException {
    this(store, directory, Timeouts.STANDARD);
  }

  AgentProcess(String store, Path directory, Timeouts timeouts) throws IOException {
    this(store, directory, timeouts, Map.of());
  }

  AgentProcess(String store, Path directory, Timeouts timeouts, Map<String, String> variables)
      throws IOException {
    errors = Files.createDirectories(directory).resolve("errors");
    ProcessBuilder builder =
        new ProcessBuilder(
                Programs.java(
                    directory,
                    Agent.class,
                    store,
                    directory + "/logs",
                    timeouts.silence().toString(),
                    timeouts.outageGrace().toString()))
            .directory(directory.toFile())
            .redirectError(errors.toFile());
    builder.environment().putAll(variables);
    process = builder.start();
    reader =
        new Thread(
            () ->
                process
                    .inputReader()
                    .lines()
                    .forEach(
                        line -> {
                          lines.add(line);
                          printed.release();
                        }));
    reader.start();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  void signal(String name) throws IOException {
    Programs.run(errors.getParent(), List.of("sh", "-c", "kill -" + name + " " + process.pid()));
  }

  void send(String command) throws IOException {
    process.outputWriter().append(command).append('\n').flush();
  }

  String ask(String command) throws IOException {
    int earlier = said("done").size();
    send(command);
    return awaitSaid("done", earlier + 1).get(earlier);
  }

  List<String> lines() {
    return List.copyOf(lines);
  }

  /** Returns the rest of each line that starts with a word. */
  List<String> said(String word) {
    return lines.stream()
        .filter(line -> line.startsWith(word + " "))
        .map(line -> line.substring(word.length() + 1))
        .toList();
  }

  List<String> awaitSaid(String word, int times) throws IOException {
    await().until(() -> said(word).size() >= times || !reader.isAlive());
    assertThat(said(word)).as("%s%n%s", lines, errors()).hasSizeGreaterThanOrEqualTo(times);
    return said(word);
  }

  /** Returns as soon as this many more lines have come. */
  void awaitLines(int count) throws IOException, InterruptedException {
    boolean came = printed.tryAcquire(count, HANG_GUARD.toSeconds(), SECONDS);
    assertThat(came).as("%s%n%s", lines, came ? "" : errors()).isTrue();
  }

  String errors() throws IOException {
    return Files.readString(errors);
  }

  /** Lets the program close its host and exit. */
  void endInput() throws IOException {
    process.outputWriter().close();
    await().until(() -> !process.isAlive());
  }

  void kill() {
    // Kill through the process handle, which leaves the pipe open, so that the last lines can still
    // be read.
    handle().destroyForcibly();
    process.onExit().join();
    Uninterruptibles.joinUninterruptibly(reader, HANG_GUARD);
  }

  @Override
  public void close() {
    kill();
  }
}
