package dev.simmer.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolPlugin;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.FileSystemResource;
import tools.jackson.databind.json.JsonMapper;

/** What turning the shell on gives each user, and what it keeps from them. */
class ShellTest extends ServiceFixture {
  /** The sandbox hides /tmp without being asked to, so a test of what it hides cannot use that. */
  static class OutsideTmp implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context)
        throws IOException {
      return Files.createTempDirectory(Path.of("/var/tmp"), "simmer-test-").toRealPath();
    }
  }

  @TempDir(factory = OutsideTmp.class)
  Path machine;

  static boolean canConfine() {
    String trial = "bwrap --unshare-all --ro-bind / / --proc /proc true";
    try {
      ProcessBuilder builder = new ProcessBuilder(trial.split(" ")).redirectError(Redirect.DISCARD);
      return "true".equals(System.getenv("CI")) || builder.start().waitFor() == 0;
    } catch (IOException | InterruptedException e) {
      return false;
    }
  }

  @Override
  Object store() {
    return machine.resolve("store.db");
  }

  @Test
  void aUserSeesNothingOfAnothersOrOfTheServices() throws IOException {
    assumeTrue(canConfine(), "bubblewrap is not installed, or may not make namespaces here");
    Path tools = Files.createDirectories(machine.resolve("tools/agent")).getParent();
    Files.writeString(tools.resolve("manual"), "listed");
    Path file = Files.writeString(tools.resolve("agent/agent.properties"), "db=needle");
    var configuration =
        new PropertiesPropertySourceLoader().load("file", new FileSystemResource(file)).get(0);
    TestService service =
        startShell(
            context -> context.getEnvironment().getPropertySources().addLast(configuration),
            "simmer.sandbox.readable=" + tools);

    assertThat(run(service, "alice", "echo needle >~/diary; cat diary")).isEqualTo("needle");

    assertThat(run(service, "bob", "grep -rs needl[e] " + machine + "; ls ..; cat ../../*/manual"))
        .isEqualTo("user-bob\nlisted");
    assertThat(run(service, "bob", "cat /proc/[0-9]*/comm")).doesNotContain("java");
    assertThat(run(service, "bob", "cat " + Path.of("pom.xml").toAbsolutePath()))
        .contains("No such file");
    assertThat(run(service, "alice", "cat diary")).isEqualTo("needle");
  }

  @Test
  void commandsInheritOnlyListedVariablesAndTheSessionsOwn() {
    Map<String, String> variables =
        Map.of("PATH", System.getenv("PATH"), "DATABASE_URL", "1", "COLOUR", "2", "TZ", "UTC");
    ChatCustomizer own =
        new ChatCustomizer() {
          @Override
          public void session(Chat chat, Session.Builder session) {
            session.environment(Map.of("OWN", "3")).directory(machine);
          }
        };
    TestService service =
        startShell(
            context -> {
              context.registerBean("own", ChatCustomizer.class, () -> own);
              context.registerBean(
                  Configuration.class,
                  () ->
                      Configuration.builder()
                          .environment(variables)
                          .set("sandbox.variables", List.of("COLOUR"))
                          .build());
            },
            "simmer.sandbox.enabled=false");

    assertThat(run(service, "alice", "echo $DATABASE_URL$COLOUR$OWN $TZ $PWD"))
        .isEqualTo("23 UTC " + machine);
  }

  @Test
  void anyNameGetsADirectoryOfItsOwn() {
    TestService service = startShell(context -> {}, "simmer.sandbox.enabled=false");
    List<String> users = List.of("ada", "Ada", "../ada", "a/b", "a_b", "é".repeat(200));

    assertThat(users.stream().map(user -> Path.of(run(service, user, "pwd"))))
        .doesNotHaveDuplicates()
        .allSatisfy(directory -> assertThat(directory).hasParent(machine.resolve("users")));
  }

  @Test
  void whereCommandsCannotBeConfinedTheServiceDoesNotStart() {
    ToolPlugin forbids =
        registry ->
            registry.addCommandWrapper(
                launch -> {
                  throw new ToolException("No namespaces here.");
                });

    assertThatThrownBy(
            () -> startShell(context -> context.registerBean(ToolPlugin.class, () -> forbids)))
        .hasMessageContainingAll(
            "simmer.shell.enabled",
            "simmer.sandbox.enabled=false",
            canConfine() ? "No namespaces here." : "");
  }

  @Test
  void aConfigurationThatLeavesTheSandboxOffStopsTheStart() {
    Configuration own = Configuration.builder().build();

    assertThatThrownBy(
            () -> startShell(context -> context.registerBean(Configuration.class, () -> own)))
        .hasStackTraceContaining("would not confine commands");
  }

  private TestService startShell(
      Consumer<AnnotationConfigApplicationContext> beans, String... more) {
    Stream<String> shell =
        Stream.of(
            "simmer.shell.enabled=true", "simmer.shell.directory=" + machine.resolve("users"));
    assertThat(machine.resolve("users").toFile().mkdir()).isTrue();
    return start(beans, Stream.concat(shell, Stream.of(more)).toArray(String[]::new));
  }

  private static String run(TestService service, String user, String command) {
    Chat chat = service.conversations().get(user, "main");
    chat.send("/bash " + JsonMapper.shared().writeValueAsString(Map.of("command", command))).join();
    return chat.history().stream()
        .filter(ChatEvent.Result.class::isInstance)
        .map(result -> ((ChatEvent.Result) result).text().strip())
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }
}
