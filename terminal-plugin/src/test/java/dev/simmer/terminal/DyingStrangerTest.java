package dev.simmer.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * While the kernel removes a process, it shows -1 for its session, which bash takes for the last
 * element of an array. That moment is too short to catch, so the scripts get a /proc of plain
 * files.
 */
@EnabledOnOs(OS.LINUX)
class DyingStrangerTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "linux/sweep.sh, variable=MARK; is_doomed() { true; }; collect; echo ${!victims[@]}",
    "remote/processes.sh, mark=MARK= leader=9:5; find_members 10 11 20 21; echo ${!members[@]}",
  })
  void neitherItNorItsSessionIsTakenForPartOfACommand(String script, String search)
      throws IOException {
    process(10, "S 1 10 10", "MARK=1");
    process(11, "S 10 10 10", "");
    process(20, "X 0 -1 -1", "");
    process(21, "S 1 20 20", "");

    try (InputStream text = getClass().getResourceAsStream("internal/" + script)) {
      String code = new String(text.readAllBytes(), UTF_8).replace("/proc/", "proc/");
      Process bash =
          new ProcessBuilder("bash", "-c", code + search).directory(root.toFile()).start();

      assertThat(bash.inputReader(UTF_8).readLine()).isEqualTo("10 11");
    }
  }

  /** {@code standing} is the state, the parent, the group and the session. */
  private void process(int pid, String standing, String environment) throws IOException {
    Path directory = Files.createDirectories(root.resolve("proc/" + pid));
    Files.writeString(directory.resolve("stat"), pid + " (sh) " + standing + " 7".repeat(46));
    Files.writeString(directory.resolve("environ"), environment);
  }
}
