package dev.simmer.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolResult;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings, the prompt, and machines on which there can be no sandbox. */
class SetUpTest {
  @RegisterExtension final Machine machine = new Machine();
  private final TestHost host = machine.host;

  @Test
  void changesNothingUnlessEnabled() {
    host.setting("sandbox.enabled", false).setting("sandbox.writable", "/no/such/place");

    assertThat(host.session().extensionContext().commandWrapper()).isEmpty();
    assertThat(host.session().systemPrompt()).doesNotContain("sandbox");
  }

  @Test
  void aRemoteInTheSettingsIsNoWayAroundIt() {
    host.setting("terminal.remote", "env");

    ToolResult result = host.run("bash", Map.of("command", "touch " + machine.path("ran")));

    assertThat(result.text()).startsWith("Nothing was run").contains("sandbox.enabled");
    assertThat(machine.path("ran")).doesNotExist();
  }

  @Test
  void aSessionsOwnRemoteTakesItsPlaceForThatSessionAlone() throws IOException {
    Session boxed =
        host.openSession(options -> options.attribute(Attribute.REMOTE, List.of("env"))).session();
    String touch = "touch " + machine.path("ran");

    machine.fails(machine.open("work"), touch, Machine.READ_ONLY);
    machine.succeeds(boxed, touch);

    assertThat(machine.path("ran")).exists();
    assertThat(boxed.systemPrompt()).doesNotContain("sandbox");
  }

  @Test
  void thePromptStatesTheBounds() throws IOException {
    Path cache = machine.write("cache", "");
    host.setting("sandbox.writable", cache.toString()).setting("sandbox.hidden", "/srv/users");

    assertThat(machine.open("work").systemPrompt())
        .contains("write in " + machine.path("work") + ", " + cache + ". Whatever else")
        .contains("cannot see anything else in /srv/users", "no network");
  }

  @ParameterizedTest
  @CsvSource({
    "hidden, secrets, start with / or ~/",
    "hidden, /home/*/.ssh, no *",
    "hidden, /home/$USER, no $",
    "writable, /no/such/place, missing",
    "readable, /no/such/place, missing",
    "variables, AWS_*, whole names",
  })
  void aPathThatWouldNotDoWhatItSaysStopsTheHost(String key, String path, String message) {
    host.setting("sandbox." + key, path);

    assertThatThrownBy(host::session).hasMessageContainingAll("sandbox." + key, message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/tmp"})
  void aDirectoryThatWouldUndoTheSandboxRunsNothing(String directory) {
    Session session = host.openSession(options -> options.directory(Path.of(directory))).session();

    assertRunsNothing(host, session, "may not write in " + directory + " as a whole");
  }

  @Test
  void aWritablePathThatBecameALinkRunsNothing() throws IOException {
    Path cache = Files.createDirectory(machine.path("cache"));
    host.setting("sandbox.writable", cache.toString());
    Session session = machine.open("work");

    Files.delete(cache);
    Files.createSymbolicLink(cache, machine.path(""));

    assertRunsNothing(host, session, "replaced with a link");
  }

  @Test
  void withoutBubblewrapNothingRuns() throws IOException {
    Path bash = Files.createSymbolicLink(machine.path("bash"), Path.of("/bin/bash"));

    try (TestHost bare = hostWith(List.of(bash.getParent()))) {
      assertRunsNothing(bare, bare.session(), "bwrap is missing");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bwrap", "nsenter"})
  void whereNamespacesAreForbiddenNothingRuns(String program) throws IOException {
    Path fake = machine.write("bin/" + program, "#!/bin/sh\necho 'Not permitted' >&2; exit 1\n");
    assertThat(fake.toFile().setExecutable(true)).isTrue();

    try (TestHost forbidden =
        hostWith(List.of(fake.getParent(), Path.of("/usr/bin"), Path.of("/bin")))) {
      assertRunsNothing(forbidden, forbidden.session(), "Not permitted");
    }
  }

  private static TestHost hostWith(List<Path> programDirectories) {
    return TestHost.of(new SandboxPlugin(programDirectories), new TerminalPlugin())
        .setting("sandbox.enabled", true);
  }

  private static void assertRunsNothing(TestHost host, Session session, String cause) {
    ToolResult result = host.await(session.call("bash", Map.of("command", "echo $((6 * 7))000")));

    assertThat(result.isError()).isTrue();
    assertThat(result.text())
        .contains("the sandbox cannot be set up", cause)
        .doesNotContain("42000");
  }
}
