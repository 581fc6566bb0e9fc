package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.cli.Simmer.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What a person can see of running servers and do to them, and what killed ones leave behind. */
class ServersIT extends EndToEnd {
  private static final String USER = System.getProperty("user.name");

  @Test
  void aPersonListsFollowsAndStopsJobsAndTheModelMissesNothing() throws Exception {
    // The sockets' paths are then longer than the system allows.
    simmer.with("HOME", Files.createDirectory(home.resolve("long".repeat(20))).toString());
    try (McpServerProcess first = simmer.startMcp("--app", "pi", "--call-limit", "1");
        McpServerProcess second = simmer.startMcp("--call-limit", "1")) {
      first.bash("echo one; " + GATE + "; echo two; sleep 600");
      second.bash("echo other; sleep 600");

      String listing = simmer.run("ps").assertExit(0).out();
      assertThat(listing)
          .containsPattern("/bash_1 +pi +\\d\\w+ +running +" + home + " +echo one.* one\n")
          .contains("other\n");
      List<String> names =
          Pattern.compile("\\w+/bash_1(?= +pi)")
              .matcher(listing)
              .results()
              .map(MatchResult::group)
              .toList();
      assertThat(simmer.run("stop", "bash_1").assertExit(2).err())
          .contains("Several", names.get(0));

      Run follower = simmer.start("logs", "-f", names.get(0)).awaitOutput("one");
      openGate();
      follower.awaitOutput("two");
      simmer.run("stop", names.get(0)).assertExit(0);

      assertThat(follower.finish().assertExit(0).out()).isEqualTo("one\ntwo\n");
      assertThat(first.call("jobs", Map.of("action", "wait", "ids", "bash_1")))
          .contains("two", USER);
      assertThat(simmer.run("logs", "bash_1").assertExit(0).out())
          .isEqualToIgnoringNewLines("other");
      assertThat(simmer.run("stats").assertExit(0).out()).containsPattern("Hand-offs +2 +2 +2\n");
    }
    assertThat(simmer.run("ps").assertExit(0).out()).isEqualTo("No job is running.\n");
  }

  @Test
  void aKilledServerLeavesNothingInTheTemporaryFolder() throws Exception {
    Path temporary = Files.createDirectory(home.resolve("my tmp"));
    simmer.with("TMPDIR", temporary.toString());

    for (List<String> options :
        List.of(List.of("--companion"), List.of("--companion", "--session", "work"))) {
      try (McpServerProcess server = simmer.startMcp(options.toArray(String[]::new))) {
        server.bash("seq 100000");
        server.call("bash", Map.of("command", "sleep 600", "run_in_background", true));
        assertThat(temporary).isDirectoryRecursivelyContaining(file -> file.endsWith("s"));
      }
      await()
          .atMost(Simmer.HANG_GUARD)
          .untilAsserted(() -> assertThat(temporary).isEmptyDirectory());
    }
  }

  @Test
  void aStoredSessionWorksWhereTheTemporaryFolderIsNoexec() throws Exception {
    Run run =
        simmer
            .startScript(
                """
                mkdir tmp
                unshare -rm mount -t tmpfs none tmp || exit 77
                TMPDIR=$PWD/tmp unshare -rm bash -c \\
                  'mount -t tmpfs -o noexec none tmp && "$LAUNCHER" run --session work "echo works"'
                """)
            .finish();

    assumeTrue(run.process().exitValue() != 77, "this user may not mount a folder");
    assertThat(run.assertExit(0).out() + run.err()).isEqualTo("works\n");
  }
}
