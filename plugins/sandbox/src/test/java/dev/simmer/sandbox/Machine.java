package dev.simmer.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolResult;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A host with the sandbox on, and a directory for workspaces. That directory is in /var/tmp,
 * because whatever is in /tmp would be hidden without any rule.
 */
final class Machine implements BeforeEachCallback, AfterEachCallback {
  static final String READ_ONLY = "Read-only file system";
  static final String ABSENT = "No such file";
  static final String DENIED = "Permission denied";

  private static final boolean HAS_BUBBLEWRAP = hasBubblewrap();

  final TestHost host =
      TestHost.of(new SandboxPlugin(), new TerminalPlugin()).setting("sandbox.enabled", true);

  private Path root;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    if (!"true".equals(System.getenv("CI"))) {
      assumeTrue(HAS_BUBBLEWRAP, "bubblewrap is not installed, or may not make namespaces here");
    }
    root = Files.createTempDirectory(Path.of("/var/tmp"), "simmer-test-").toRealPath();
    host.variable("HOME", Files.createDirectory(path("home")).toString());
  }

  Path path(String name) {
    return root.resolve(name);
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(path(name).getParent());
    return Files.writeString(path(name), text);
  }

  Session open(String workspace) throws IOException {
    Path directory = Files.createDirectories(path(workspace));
    return host.openSession(options -> options.directory(directory)).session();
  }

  /** Opens a session that states its user, as a service does. */
  Session openFor(String user) throws IOException {
    Path directory = Files.createDirectories(path("users/" + user));
    return host.openSession(options -> options.directory(directory).attribute(Attribute.USER, user))
        .session();
  }

  /** Runs a script outside the sandbox, in the machine's directory, and returns its output. */
  String outside(String script) throws IOException, InterruptedException {
    ProcessBuilder bash = new ProcessBuilder("bash", "-ec", script).directory(root.toFile());
    bash.environment().put("HOME", path("home").toString());
    Process process = bash.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static void needs(String program) {
    boolean found =
        Stream.of(System.getenv("PATH").split(":"))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    assumeTrue(found || "true".equals(System.getenv("CI")), program + " is not installed");
  }

  ToolResult call(Session session, String tool, Map<String, ?> arguments) {
    return host.await(session.call(tool, arguments));
  }

  /** Returns the output of a command that must succeed. */
  String succeeds(Session session, String command) {
    ToolResult result = call(session, "bash", Map.of("command", command));
    assertThat(result.exitCode()).as("%s gave %s", command, result).hasValue(0);
    return result.text().strip();
  }

  /** Checks that a command runs, and fails with this message. */
  void fails(Session session, String command, String message) {
    ToolResult result = call(session, "bash", Map.of("command", "LC_ALL=C; " + command));
    assertThat(result.text()).as(command).contains(message).doesNotContain("bwrap");
    assertThat(result.exitCode().orElseThrow()).as(command).isNotZero();
  }

  /** Returns a command that answers "hello" on loopback, and writes its port to the file port. */
  String devServer(Path workspace) throws IOException {
    Path copy = workspace.resolve("dev/simmer/sandbox/DevServer.class");
    Files.createDirectories(copy.getParent());
    try (InputStream code = DevServer.class.getResourceAsStream("DevServer.class")) {
      Files.copy(code, copy);
    }
    return "'%s/bin/java' -XX:TieredStopAtLevel=1 -cp . %s"
        .formatted(System.getProperty("java.home"), DevServer.class.getName());
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    host.close();
    if (root != null) {
      delete(root);
    }
  }

  static void delete(Path directory) throws IOException {
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static boolean hasBubblewrap() {
    String trial = "bwrap --unshare-all --ro-bind / / --proc /proc true";
    try {
      ProcessBuilder builder = new ProcessBuilder(trial.split(" "));
      return builder.redirectError(Redirect.DISCARD).start().waitFor() == 0;
    } catch (IOException | InterruptedException e) {
      return false;
    }
  }
}
