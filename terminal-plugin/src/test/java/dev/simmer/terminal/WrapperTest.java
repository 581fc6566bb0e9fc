package dev.simmer.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.simmer.host.Session;
import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.Launch;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Commands start through the plugins' wrappers, and with their own session's variables. */
@OnBothLaunchers
class WrapperTest extends TerminalFixture {
  WrapperTest(String launcher) {
    super(launcher);
  }

  private void wrap(CommandWrapper wrapper) {
    host.plugin(registry -> registry.addCommandWrapper(wrapper));
  }

  static Launch under(Launch launch, String... words) {
    return launch.withCommand(Stream.concat(Stream.of(words), launch.command().stream()).toList());
  }

  /** Hides the host's processes and its temporary directory, as a sandbox does. */
  static Launch inBubblewrap(Launch launch) {
    String home = launch.context().directory().toString();
    return under(
        under(launch, "--bind", home, home),
        "bwrap --unshare-user --unshare-pid --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp"
            .split(" "));
  }

  @OnBothFaces
  void theWrappersWordsAndVariablesArriveAsTheyAre(String tool) {
    String awkward = "it's $(touch m) `touch m` \\ größe\nx";
    wrap(
        launch -> {
          Map<String, String> variables = new HashMap<>(launch.environment());
          variables.put("ADDED", "yes");
          variables.remove("REMOVED");
          return under(launch, "env", "WORD=" + awkward).withEnvironment(variables);
        });
    host.variable("REMOVED", "still here");

    ToolResult result = host.await(start(tool, "echo \"$WORD $ADDED ${REMOVED-gone}\"; exit 7"));

    assertThat(result.text()).startsWith(awkward + " yes gone\n");
    assertThat(result.exitCode()).hasValue(7);
    assertThat(file("m")).doesNotExist();
  }

  @Test
  void aWrapperThatIsAScriptStartsInTheCommandsDirectory() throws IOException {
    wrap(launch -> under(launch, BASH, "-c", "echo \"in ${PWD##*/}\"; env -i \"$@\"", "wrapper"));
    Files.createDirectory(file("sub"));

    assertThat(run("bash", "command", "cd \"$(dirname \"$0\")\"; pwd", "cwd", "sub").text())
        .isEqualTo("in sub\n" + file("sub") + "\n");
  }

  @OnBothFaces
  void nothingRunsIfTheWrapperRefuses(String tool) {
    wrap(
        launch -> {
          throw new ToolException("No sandbox today.");
        });

    assertThat(host.await(start(tool, "touch ran")).text()).contains("No sandbox today.");
    assertThat(file("ran")).doesNotExist();
  }

  @OnBothFaces
  void nothingRunsIfTheWrappersProgramIsMissing(String tool) {
    wrap(launch -> under(launch, "/no/such/wrapper"));

    ToolResult result = host.await(start(tool, "touch ran"));

    assertThat(result.text()).contains("/no/such/wrapper");
    assertThat(result.exitCode().orElseThrow()).isIn(126, 127);
    assertThat(file("ran")).doesNotExist();
  }

  @Test
  void inputAndKillingReachIntoBubblewrap() {
    assumeInstalled("bwrap");
    wrap(WrapperTest::inBubblewrap);
    String command = "read -p 'name? ' name; echo \"hi $name from $$\"; read";
    String id = background(command);
    awaitPrompt(id);

    type(id, "ann");
    awaitOutput(id, "hi ann from 2");
    List<ProcessHandle> inside =
        ProcessHandle.current()
            .descendants()
            .filter(p -> p.info().commandLine().orElse("").contains(host.directory() + " "))
            .flatMap(ProcessHandle::descendants)
            .toList();
    run("kill_bash", "bash_id", id);

    assertThat(job(id).label()).isEqualTo(command);
    assertThat(inside).isNotEmpty().noneMatch(process -> isRunning((int) process.pid()));
  }

  @OnBothFaces
  void eachSessionSeesOnlyItsOwnVariables(String tool) {
    Session ann = host.openSession(s -> s.environment(Map.of("WHO", "ann"))).session();
    Session bob = host.openSession(s -> s.environment(Map.of("WHO", "bob"))).session();
    Map<String, Object> arguments = arguments("command", "sleep 0.02; echo ${WHO-nobody}");
    if (tool.equals("process")) {
      arguments.put("action", "run");
    }

    for (int round = 0; round < 3; round++) {
      assertThat(Stream.of(ann, bob, host.session()))
          .map(session -> host.await(session.call(tool, arguments)).text())
          .containsExactly("ann\n", "bob\n", "nobody\n");
    }
  }
}
