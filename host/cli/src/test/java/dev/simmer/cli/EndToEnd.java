package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Tests of the real installation: its launcher, its JVM and its plugins as pf4j loads them. */
@Execution(ExecutionMode.CONCURRENT)
abstract class EndToEnd {
  /** Holds a command until {@link #openGate()}, so that no test depends on how long things take. */
  static final String GATE = "until [ -e gate ]; do sleep 0.05; done";

  @TempDir Path home;
  Simmer simmer;

  /**
   * Users' starts have a class archive, which a busy machine would be slow to make at low priority.
   */
  @BeforeAll
  static synchronized void makeClassArchive(@TempDir Path scratch) throws Exception {
    // A unit test runs before the installation has been packaged.
    if (Files.exists(Simmer.LAUNCHER) && !hasClassArchive()) {
      script(scratch.resolve("nice"), "exec \"$@\"");
      try (Simmer first = new Simmer(scratch).with("PATH", scratch + ":" + System.getenv("PATH"))) {
        first.run("--version").assertExit(0);
      }
      await().atMost(Simmer.HANG_GUARD).until(EndToEnd::hasClassArchive);
    }
  }

  private static boolean hasClassArchive() {
    String[] names = Simmer.INSTALLATION.resolve("cache").toFile().list();
    return names != null && Stream.of(names).anyMatch(name -> name.endsWith(".jsa"));
  }

  @BeforeEach
  void createUser() {
    simmer = new Simmer(home);
  }

  @AfterEach
  void stopWhatIsLeft() {
    simmer.close();
  }

  void openGate() throws IOException {
    Files.createFile(home.resolve("gate"));
  }

  /** Waits until a command has written a process id to the file, and returns that process. */
  ProcessHandle awaitProcessIn(String file) {
    String pid =
        await()
            .atMost(Simmer.HANG_GUARD)
            .ignoreException(NoSuchFileException.class)
            .until(() -> Files.readString(home.resolve(file)), text -> text.endsWith("\n"));
    return ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
  }

  /** A zombie has no command, and counts as gone: a container's first process may never reap it. */
  static void awaitGone(ProcessHandle process) {
    await().atMost(Simmer.HANG_GUARD).until(() -> process.info().command().isEmpty());
  }

  static void script(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/usr/bin/env bash\n" + body);
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  /** Skips the test if a program is not installed, or fails it in CI. */
  static void require(String program) {
    boolean installed =
        Stream.of(System.getenv("PATH").split(":"))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    assumeTrue(installed || "true".equals(System.getenv("CI")), program + " is missing");
    assertThat(installed).as("%s is installed", program).isTrue();
  }
}
