package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.cli.Simmer.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How {@code bin/simmer} chooses a JDK and its flags. */
class LauncherIT extends EndToEnd {
  private static final Path JDK = Path.of(System.getProperty("java.home"));

  @ParameterizedTest
  @CsvSource({"11.0.24", "1.8.0_422"})
  void aProjectsOldJdkIsPassedOverButStaysTheCommandsOwn(String version) throws Exception {
    Path old = jdk("old jdk", version, "exit 1");
    simmer
        .with("JAVA_HOME", old.toString())
        .with("PATH", old + "/bin:" + JDK + "/bin:" + System.getenv("PATH"));

    Run run = simmer.run("run", "echo \"$JAVA_HOME\"").assertExit(0);

    assertThat(run.out()).isEqualTo(old + "\n");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void withOnlyAnOldJdkOneLineSaysWhatIsNeeded() throws Exception {
    Path old = jdk("old", "11.0.24", "exit 1");
    Run run =
        simmer
            .with("JAVA_HOME", old.toString())
            .startScript(
                """
                for program in bash dirname readlink; do ln -s "$(command -v $program)" old/bin; done
                PATH=$PWD/old/bin "$LAUNCHER" --version
                """)
            .finish()
            .assertExit(1);

    assertThat(run.err()).hasLineCount(1).contains("needs Java 17", old.toString());
  }

  @Test
  void aVersionManagersShimIsFollowed() throws Exception {
    script(home.resolve("shims/bin/java"), "exec '" + JDK + "/bin/java' \"$@\"");
    Run run =
        simmer
            .with("JAVA_HOME", "")
            .startScript(
                """
                for program in bash cksum dirname ls readlink sed; do
                  ln -s "$(command -v $program)" shims/bin
                done
                PATH=$PWD/shims/bin "$LAUNCHER" --version
                """);

    assertThat(run.finish().assertExit(0).out()).startsWith("simmer ");
  }

  @ParameterizedTest
  @CsvSource({
    "_JAVA_OPTIONS, -XX:+UseG1GC",
    "JAVA_TOOL_OPTIONS, -Xmx32m",
    "SIMMER_JAVA_OPTS, -XX:TieredStopAtLevel=4",
    "_JAVA_OPTIONS, -XX:MaxHeapSize=32m",
    "JDK_JAVA_OPTIONS, @flags"
  })
  void theUsersJvmFlagsWinOverTheTuning(String variable, String flags) throws Exception {
    Files.writeString(home.resolve("flags"), "-XX:+UseParallelGC -Xmx32m");

    assertThat(simmer.with(variable, flags).run("run", "echo hi").assertExit(0).out())
        .isEqualTo("hi\n");
  }

  @Test
  void bashCompletesCommandsOptionsAndApplications() throws Exception {
    Run run =
        simmer
            .startScript(
                """
                eval "$("$LAUNCHER" completion bash)"
                for COMP_LINE in 'simmer doc' 'simmer plugins ins' 'simmer logs --f' 'simmer setup cl'; do
                  COMP_WORDS=($COMP_LINE) COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
                  _complete_simmer && echo "${COMPREPLY[@]}"
                done
                """)
            .finish();

    assertThat(run.out().lines()).containsExactly("doctor", "install", "--follow", "claude");
  }

  @Test
  void temporaryFilesGoToTmpdir() throws Exception {
    Path temporary = Files.createDirectory(home.resolve("my tmp"));

    simmer.with("TMPDIR", temporary.toString());
    Run listing =
        simmer
            .run("run", "seq 100000; until ls \"$TMPDIR\" | grep simmer; do sleep 0.05; done")
            .assertExit(0);

    assertThat(listing.out()).containsPattern("(?m)^simmer");
  }

  @Test
  void everyBundledPluginIsOnTheClassPathThatTheArchiveLinks() throws Exception {
    simmer.with("SIMMER_JAVA_OPTS", "-XshowSettings:properties");
    String properties = simmer.run("--version").assertExit(0).err();

    try (Stream<Path> files = Files.walk(Simmer.INSTALLATION.toRealPath().resolve("plugins"))) {
      assertThat(properties)
          .contains(files.map(Path::toString).filter(name -> name.endsWith(".jar")).toList());
    }
  }

  @Test
  void aNewerJdkGetsAnAheadOfTimeCacheUnlessTheUserNamesAnArchive() throws Exception {
    Path jdk =
        jdk(
            "jdk",
            "25.0.1",
            "[[ $* =~ AOTCacheOutput=([^ ]+) ]] || exec echo \"$@\"\necho classes >\"${BASH_REMATCH[1]}\"");
    simmer.startScript("mkdir bin lib; cp \"$LAUNCHER\" bin; touch lib/simmer-cli.jar").finish();

    await().atMost(Simmer.HANG_GUARD).until(() -> flagsOn(jdk).contains("-XX:AOTCache="));

    simmer.with("SIMMER_JAVA_OPTS", "-Xshare:off");
    assertThat(flagsOn(jdk)).doesNotContain("AOTCache");
  }

  @Test
  void noStartWaitsForTheClassArchiveAndOneJdkMakesOne() throws Exception {
    Path jdk =
        jdk(
            "jdk",
            "17.0.2",
            """
            [[ $* =~ ArchiveClassesAtExit=([^ ]+) ]] || exec echo "$@"
            echo made >>~/makers
            for i in {1..2400}; do [[ -e ~/gate ]] || sleep 0.05; done
            echo classes >"${BASH_REMATCH[1]}"
            """);
    Path alias = Files.createSymbolicLink(home.resolve("current"), jdk);
    simmer.startScript("mkdir bin lib; cp \"$LAUNCHER\" bin; touch lib/simmer-cli.jar").finish();

    assertThat(flagsOn(jdk)).doesNotContain("SharedArchiveFile");
    await().atMost(Simmer.HANG_GUARD).until(() -> Files.exists(home.resolve("makers")));
    assertThat(flagsOn(alias)).doesNotContain("SharedArchiveFile");
    openGate();
    await().atMost(Simmer.HANG_GUARD).until(() -> cache().matches("classes-\\d+\\.jsa"));

    assertThat(List.of(flagsOn(jdk), flagsOn(alias))).allMatch(flags -> flags.contains(cache()));
    assertThat(home.resolve("makers")).hasContent("made");
  }

  private String flagsOn(Path jdk) throws Exception {
    simmer.with("JAVA_HOME", jdk.toString());
    return simmer.startProgram(home + "/bin/simmer").finish().assertExit(0).out();
  }

  private String cache() {
    return String.join(" ", home.resolve("cache").toFile().list());
  }

  private Path jdk(String name, String version, String java) throws IOException {
    Path jdk = home.resolve(name);
    script(jdk.resolve("bin/java"), java);
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    return jdk;
  }
}
