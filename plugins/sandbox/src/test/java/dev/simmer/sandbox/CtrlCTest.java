package dev.simmer.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Session;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A terminal sends Ctrl-C to the host's whole process group, and the host then drains its jobs. */
class CtrlCTest {
  /** Notes its process id and its group's, and dies of a signal the first time. */
  private static final String BUBBLEWRAP =
      """
      #!/bin/sh
      if [ ! -e "$0.first" ]; then
        cut -d ' ' -f 1,5 /proc/$$/stat >"$0.first"
        kill -KILL $$
      fi
      PATH=/usr/bin:/bin:/usr/local/bin exec bwrap "$@"
      """;

  @RegisterExtension final Machine machine = new Machine();

  @Test
  void theSandboxStartsOutsideTheHostsGroupAndAgainIfASignalCameBeforeThat() throws IOException {
    Path fake = machine.write("bin/bwrap", BUBBLEWRAP);
    assertThat(fake.toFile().setExecutable(true)).isTrue();
    Path work = Files.createDirectories(machine.path("work"));
    List<Path> programs = List.of(fake.getParent(), Path.of("/usr/bin"), Path.of("/bin"));

    try (TestHost host =
        TestHost.of(new SandboxPlugin(programs), new TerminalPlugin())
            .setting("sandbox.enabled", true)) {
      Session session = host.openSession(options -> options.directory(work)).session();

      assertThat(host.await(session.call("bash", Map.of("command", "echo ran"))).text())
          .isEqualToIgnoringNewLines("ran");
    }
    String[] ids = Files.readString(machine.path("bin/bwrap.first")).strip().split(" ", -1);
    assertThat(ids[1]).as("its process group").isEqualTo(ids[0]);
  }
}
