package dev.simmer.sandbox;

import static dev.simmer.sandbox.Machine.ABSENT;
import static dev.simmer.sandbox.Machine.READ_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.host.Session;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command finds in its home directory. */
class HomeTest {
  @RegisterExtension final Machine machine = new Machine();
  private final TestHost host = machine.host;

  @ParameterizedTest
  @ValueSource(strings = {"work", "home/src/app", "home"})
  void credentialsAreOutOfSight(String workspace) throws IOException {
    for (String file : List.of(".ssh/id_ed25519", ".pgpass", ".aws/credentials", ".npmrc")) {
      machine.write("home/" + file, "password=hunter2");
    }

    assertThat(machine.succeeds(machine.open(workspace), "grep -rs hunter2 ~; echo end"))
        .isEqualTo("end");
  }

  @Test
  void whatACommandWritesThereLastsForTheSessionAndStaysInIt() throws IOException {
    machine.write("home/src/other/notes", "");
    Session session = machine.open("home/src/app");

    machine.succeeds(session, "mkdir -p ~/.npm/_logs; echo kept >~/.bashrc; touch made");
    host.host().reload();

    assertThat(machine.succeeds(session, "cat ~/.bashrc; ls ..")).isEqualTo("kept\napp");
    machine.fails(session, "touch ../beside", READ_ONLY);
    machine.fails(machine.open("home/src/app"), "cat ~/.bashrc", ABSENT);
    assertThat(machine.path("home").toFile().list()).containsExactly("src");
    assertThat(machine.path("home/src/app/made")).exists();
  }

  @Test
  void aCacheCanBeReadAndChangedButTheRealOneStaysAsItWas() throws IOException {
    machine.write("home/.m2/repository/old.jar", "old");
    Session session = machine.open("work");

    machine.succeeds(session, "cd ~/.m2/repository; echo er >>old.jar; echo new >new.jar");

    assertThat(machine.succeeds(session, "cat ~/.m2/repository/*")).isEqualTo("new\nolder");
    assertThat(machine.path("home/.m2/repository/old.jar")).hasContent("old");
    assertThat(machine.path("home/.m2/repository/new.jar")).doesNotExist();

    machine.fails(session, "cat ~/.m2/repository/late.jar", ABSENT);
    machine.write("home/.m2/repository/late.jar", "");
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> machine.succeeds(session, "cat ~/.m2/repository/late.jar"));
  }

  @Test
  void toolsSettingsAreThereWithoutTheirCredentials() throws IOException {
    machine.write(
        "home/.npmrc", "registry=https://ada:hunter2@npm.invalid/\r\n//x/:_authToken=hunter2\r\n");
    machine.write("home/.gitconfig", "[user]\n\tname = Ada\n[github]\n\tToken = hunter2\n");
    machine.write("home/.config/git/credentials", "https://ada:hunter2@git.invalid");
    machine.write(
        "home/.m2/settings.xml",
        "<settings><servers>\n<server>hunter2</server></servers><mirrors/>"
            + "<db.password>hunter2</db.password></settings>");

    assertThat(machine.succeeds(machine.open("work"), "grep -rh '' ~"))
        .contains("registry=https://npm.invalid/", "name = Ada", "<settings><mirrors/></settings>")
        .doesNotContain("hunter2");
  }

  @Test
  void programsOnThePathRunButWhatLiesBesideThemInADotDirectoryIsNotShown() throws Exception {
    machine.write("home/jdk/lib/greeting", "hello");
    machine.write("home/jdk/bin/greet", "cat ~/jdk/lib/greeting; ls -A ~/.cloud");
    machine.write("home/.cloud/bin/cloud", "greet");
    machine.write("home/.cloud/login", "hunter2");
    machine.outside("chmod +x ~/jdk/bin/* ~/.cloud/bin/*");
    host.variable("PATH", "%1$s/jdk/bin:%1$s/.cloud/bin:/usr/bin".formatted(machine.path("home")));

    assertThat(machine.succeeds(machine.open("work"), "cloud")).isEqualTo("hellobin");
  }

  @ParameterizedTest
  @ValueSource(strings = {"home/.m2", "links/cache"})
  void aWritablePathThatIsALinkInAHiddenDirectoryIsWritable(String link) throws IOException {
    machine.write("disk/m2/repository/old.jar", "");
    machine.write("home/.gitconfig", "");
    machine.write("links/other", "");
    Files.createSymbolicLink(machine.path(link), machine.path("disk/m2"));
    host.setting("sandbox.hidden", List.of("~", machine.path("links").toString()))
        .setting("sandbox.writable", machine.path(link).toString());
    Session session = machine.open("work");

    machine.succeeds(session, "touch ../" + link + "/repository/new.jar");

    machine.fails(session, "cat ~/.gitconfig", ABSENT);
    assertThat(machine.path("disk/m2/repository/new.jar")).exists();
  }

  @Test
  void aHomeThatIsListedIsShownWithoutItsCredentials() throws IOException {
    machine.write("home/notes", "password=shown");
    machine.write("home/.ssh/id_ed25519", "password=hunter2");
    machine.write("home/.npmrc", "password=hunter2");
    host.setting("sandbox.readable", "~");

    assertThat(machine.succeeds(machine.open("work"), "grep -rhs password ~; true"))
        .isEqualTo("password=shown");
  }

  @Test
  void aListedFileIsReadableEvenIfItHoldsCredentials() throws IOException {
    machine.write("home/.npmrc", "_authToken=hunter2");
    host.setting("sandbox.readable", "~/.npmrc");
    Session session = machine.open("work");

    assertThat(machine.succeeds(session, "cat ~/.npmrc")).isEqualTo("_authToken=hunter2");
    machine.fails(session, "touch ~/.npmrc", READ_ONLY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/nonexistent"})
  void anAccountWithNoHomeGetsOne(String home) throws IOException {
    host.variable("HOME", home);

    machine.succeeds(machine.open("work"), "mkdir ~/.npm");
  }
}
