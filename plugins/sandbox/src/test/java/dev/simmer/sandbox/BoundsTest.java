package dev.simmer.sandbox;

import static dev.simmer.sandbox.Machine.ABSENT;
import static dev.simmer.sandbox.Machine.DENIED;
import static dev.simmer.sandbox.Machine.READ_ONLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Session;
import dev.simmer.sdk.ToolResult;
import dev.simmer.store.JdbcStore;
import dev.simmer.task.TaskPlugin;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command in the sandbox cannot do. */
class BoundsTest {
  @RegisterExtension final Machine machine = new Machine();
  private final TestHost host = machine.host;

  @Test
  void writesOnlyInItsDirectoryItsTmpAndTheWritablePaths() throws IOException {
    machine.write("cache/old", "");
    machine.write("notes", "readable");
    host.setting("sandbox.writable", "~/../cache");
    Session session = machine.open("my $(work) 'space'");

    machine.succeeds(session, "touch made ../cache/new /tmp/own $(mktemp); cat ../notes");
    machine.fails(session, "touch ../outside", READ_ONLY);
    machine.fails(session, "echo changed >../notes", READ_ONLY);
    machine.fails(session, "ln -s .. up; touch up/outside", READ_ONLY);
    machine.fails(session, "touch /run/new", READ_ONLY);

    assertThat(session.extensionContext().directory().resolve("made")).exists();
    assertThat(machine.path("cache/new")).exists();
    assertThat(machine.path("outside")).doesNotExist();
    assertThat(machine.succeeds(session, "grep CapEff /proc/self/status")).endsWith("0".repeat(16));
  }

  @Test
  void cannotSeeANeighboursWorkspaceOrTmp() throws IOException {
    host.setting("sandbox.hidden", machine.path("users").toString());
    Session alice = machine.open("users/alice");
    Session bob = machine.open("users/bob");

    machine.succeeds(alice, "echo mine >diary; echo mine >/tmp/scratch");

    assertThat(machine.succeeds(alice, "cat diary /tmp/scratch")).isEqualTo("mine\nmine");
    assertThat(machine.succeeds(bob, "ls ..")).isEqualTo("bob");
    machine.fails(bob, "cat ../alice/diary", ABSENT);
    machine.fails(bob, "cat /tmp/scratch", ABSENT);
    machine.fails(bob, "mkdir ../alice", READ_ONLY);
    Map<String, String> elsewhere = Map.of("command", "cat diary", "cwd", "../alice");
    assertThat(machine.call(bob, "bash", elsewhere).text()).doesNotContain("mine");
  }

  @Test
  void aSessionThatStatesItsUserSeesOnlyTheSystemAndWhatIsListed() throws IOException {
    Path configuration = machine.write("service/application.properties", "password=hunter2");
    Path listed = machine.write("tools/manual", "listed");
    machine.write("home/.gitconfig", "");
    machine.write("home/.m2/repository/private.jar", "");
    host.setting("sandbox.readable", listed.getParent().toString());
    Session alice = machine.openFor("alice");
    Session bob = machine.openFor("bob");

    machine.succeeds(alice, "echo mine | tee diary ~/diary /tmp/diary");

    assertThat(machine.succeeds(bob, "ls -A .. ~; cat " + listed))
        .containsIgnoringWhitespaces("..: bob " + machine.path("home") + ": listed");
    for (String file :
        List.of("../alice/diary", "/tmp/diary", "" + configuration, "/etc/shadow", "/usr/src")) {
      machine.fails(bob, "cat " + file, ABSENT);
    }
    assertThat(machine.succeeds(bob, "grep -s . /proc/*/root%s; echo end".formatted(configuration)))
        .isEqualTo("end");
    machine.fails(bob, "touch /new", READ_ONLY);
    machine.fails(bob, "touch " + listed, READ_ONLY);
    assertThat(machine.succeeds(bob, "getent passwd $UID | cut -d: -f6 | awk 1"))
        .isEqualTo(machine.path("home").toString());
  }

  @Test
  void aVariableThatIsNamedLikeASecretIsInheritedOnlyIfListed() throws IOException {
    host.variable("PGPASSWORD", "1")
        .variable("OPENAI_API_KEY", "2")
        .variable("NPM_TOKEN", "3")
        .variable("TOKENIZERS", "4")
        .setting("sandbox.variables", "NPM_TOKEN");
    String print = "echo $PGPASSWORD$OPENAI_API_KEY$NPM_TOKEN$TOKENIZERS";

    assertThat(machine.succeeds(machine.open("work"), print)).isEqualTo("34");
  }

  @Test
  void aWorkspaceInsideTmpShowsNothingElseOfTheHostsTmp() throws IOException {
    Path inner = Files.createDirectories(host.directory().resolve("a/b"));
    Files.createFile(host.directory().resolve("beside"));
    Session session = host.openSession(options -> options.directory(inner)).session();

    machine.succeeds(session, "touch made");
    machine.fails(session, "cat ../../beside", ABSENT);
    machine.fails(session, "mv ../../a ../../moved", READ_ONLY);

    assertThat(inner.resolve("made")).exists();
  }

  @Test
  void aHiddenFileInsideTheWorkspaceStaysHiddenWhenCommandsMoveThings() throws IOException {
    Path secret = machine.write("work/config/keys/token", "hunter2");
    host.setting("sandbox.hidden", List.of(secret.toString(), "/no/such/place"));
    Session session = machine.open("work");

    machine.fails(session, "cat config/keys/token", DENIED);
    machine.fails(session, "rm -f config/keys/token", "busy");
    machine.fails(session, "mv config moved", "busy");
    machine.succeeds(session, "touch config/keys/new; chmod 0 config/keys");
    ToolResult afterLocking =
        machine.call(
            session, "bash", Map.of("command", "chmod 700 config/keys; cat config/keys/token"));
    machine.path("work/config/keys").toFile().setReadable(true);
    machine.path("work/config/keys").toFile().setExecutable(true);
    machine.path("work/config/keys").toFile().setWritable(true);

    assertThat(afterLocking.text()).doesNotContain("hunter2");
    assertThat(secret).hasContent("hunter2");
  }

  @Test
  void cannotSeeSimmersStoreLogsOrSettings() throws IOException {
    Path settings = machine.write("work/settings.json", "{} // needle");
    Path database = machine.path("state/simmer.db");
    try (JdbcStore store = JdbcStore.builder(database.toString()).open()) {
      host.settingsFile(settings)
          .variable("SIMMER_SANDBOX_NETWORK", "false")
          .customize(builder -> builder.store(store));
      Session session = machine.open("work");
      String print = "echo needle; seq 100000";
      machine.call(session, "bash", Map.of("command", print, "run_in_background", true));
      machine.call(session, "jobs", Map.of("action", "wait"));

      assertThat(machine.succeeds(session, "grep -rls needle ..; env | grep SIMMER_SAND; echo end"))
          .isEqualTo("end");
      try (Stream<Path> files = Files.walk(machine.path("state"))) {
        List<Path> stored = files.filter(Files::isRegularFile).toList();
        assertThat(stored).hasSizeGreaterThan(2);
        stored.forEach(file -> machine.fails(session, "cat '" + file + "'", "cat:"));
      }
      host.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"HOME, .local/state/simmer/store.db", "XDG_STATE_HOME, simmer/store.db"})
  void cannotSeeTheUsersStoreEvenIfThisHostHasNone(String variable, String store)
      throws IOException {
    machine.write(store, "another conversation");
    host.variable(variable, machine.path("").toString());

    machine.fails(machine.open("work"), "cat ../" + store, ABSENT);
  }

  @Test
  void cannotSeeTheHostsProcessesOrSockets() throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      listener.bind(UnixDomainSocketAddress.of(machine.path("an agent.sock")));
      Session session = machine.open("work");

      assertThat(machine.succeeds(session, "[[ -S '../an agent.sock' ]] || echo gone; ls -A /run"))
          .isEqualTo("gone");
      assertThat(machine.succeeds(session, "cat /proc/[0-9]*/comm").lines())
          .contains("bash")
          .doesNotContain("java");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void reachesTheHostsLoopbackOnlyIfTheNetworkIsAllowed(boolean network) throws IOException {
    host.setting("sandbox.network", network);
    Session session = machine.open("work");
    try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      String connect = "true </dev/tcp/127.0.0.1/" + listener.getLocalPort();

      if (network) {
        machine.succeeds(session, connect);
      } else {
        machine.fails(session, connect, "Connection refused");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "process", "task", "portable"})
  void everyToolThatStartsAProcessIsConfined(String way) throws IOException {
    String command = "touch inside; touch ../outside";
    host.plugin(new TaskPlugin())
        .setting("task.command", "bash")
        .setting("terminal.launcher", way.equals("portable") ? "portable" : "auto");
    Session session = machine.open("work");

    ToolResult result =
        switch (way) {
          case "process" -> machine.call(session, way, Map.of("action", "run", "command", command));
          case "task" -> machine.call(session, way, Map.of("prompt", command));
          default -> machine.call(session, "bash", Map.of("command", command));
        };

    assertThat(result.exitCode()).as(result.text()).hasValue(1);
    assertThat(machine.path("work/inside")).exists();
    assertThat(machine.path("outside")).doesNotExist();
  }

  @Test
  void codeThatVariablesNameIsLoadedOnlyInside() throws IOException {
    Path startUp = machine.write("work/env.sh", "touch ../outside 2>/dev/null; STARTED=yes");
    // For each program that it starts, the loader writes a file with this name and the process's
    // id.
    host.variable("BASH_ENV", startUp.toString())
        .variable("LD_DEBUG", "files")
        .variable("LD_DEBUG_OUTPUT", machine.path("loaded").toString());
    Session session = machine.open("work");

    assertThat(machine.succeeds(session, "echo $STARTED $LD_DEBUG")).contains("yes files");

    try (Stream<Path> files = Files.list(machine.path(""))) {
      assertThat(files).containsExactlyInAnyOrder(machine.path("work"), machine.path("home"));
    }
  }
}
