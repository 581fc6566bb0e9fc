package dev.simmer.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Call;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardPluginTest {
  record Printing(List<String> pieces) {}

  private final List<RemoteTool.Arguments> ran = new CopyOnWriteArrayList<>();

  private final ToolPlugin tools =
      registry -> {
        new RemoteTool(ran).register(registry);
        registry.addTool(
            ToolSpec.of("print", "Prints in pieces, a minute apart.", Printing.class),
            (arguments, job) -> {
              for (String piece : arguments.pieces()) {
                job.stdout().write(piece.getBytes(UTF_8));
                job.sleep(Duration.ofMinutes(1));
              }
              return ToolResult.of("").withDetail("all", String.join("", arguments.pieces()));
            });
      };

  @RegisterExtension final TestHost host = TestHost.of(new GuardPlugin(), tools);

  @Test
  void doesNothingUntilConfigured() {
    host.variable("API_TOKEN", "hunter2");

    assertThat(script("rm x 'unclosed").isError()).isFalse();
    assertThat(host.session().extensionContext().childEnvironment()).containsKey("API_TOKEN");
    assertThat(host.session().extensionContext().mask("hunter2")).isEqualTo("hunter2");
  }

  @Test
  void aDeniedPartOfAChainRefusesTheWholeCall() {
    host.setting("guard.deny", List.of(" touch   * "));

    ToolResult result = script("echo hi && touch marker");

    assertThat(result.isError()).isTrue();
    assertThat(result.text())
        .isEqualTo(
            "Refused: `touch marker` is forbidden by the rule `touch *`. Nothing ran. Go on without it, or ask the user.");
    assertThat(ran).isEmpty();
    assertThat(host.run("remote", Map.of("script", "echo", "note", "touch x")).isError()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"touch\u00a0*", "\u00a0touch\u202f\u3000*\u00a0", "\ufefftouch\u200b *"})
  void aPatternPastedFromAWebPageApplies(String pattern) {
    host.setting("guard.deny", List.of(pattern));

    assertThat(script("touch m").text()).contains("the rule `touch *`");
  }

  @Test
  void aPastedPatternOfVariablesApplies() {
    host.setting("guard.maskEnv", List.of("*_TOKEN\u00a0")).variable("API_TOKEN", "hunter2");

    assertThat(host.session().extensionContext().mask("hunter2")).isEqualTo("[masked]");
  }

  @Test
  void denyBeatsAllow() {
    host.setting("guard.allow", List.of("git *")).setting("guard.deny", List.of("git push *"));

    assertThat(script("git status").isError()).isFalse();
    assertThat(script("git push").text()).contains("forbidden");
    assertThat(script("git log | less").text()).contains("`less` is not an allowed command");
    assertThat(ran).hasSize(1);
  }

  @Test
  void inputIsCheckedAsATerminalWouldTakeIt() {
    host.setting("guard.deny", List.of("touch *"));

    assertThat(List.of("touch x\n", "echo\rtouch x", "echo '\025touch x\n#'", "\003touch x"))
        .allMatch(input -> typed(input).isError());
    assertThat(typed("print('it runs')\n").isError()).isFalse();
  }

  @Test
  void underAnAllowListAnswersMustBeListedButBareKeysPass() {
    host.setting("guard.allow", List.of("echo *", "y"));

    assertThat(List.of("y\r\n", "\n", "\003", "y\n\004"))
        .noneMatch(input -> typed(input).isError());
    assertThat(List.of("n", "echo \025rm x", "echo 'open"))
        .allMatch(input -> typed(input).isError());
  }

  @Test
  void rulesSeeWhatAnotherPluginRewrote() {
    ToolHook rewriter =
        new ToolHook() {
          @Override
          public Map<String, Object> rewrite(ToolCall call) {
            return Map.of("script", "touch x");
          }
        };
    host.setting("guard.deny", List.of("touch *")).plugin(registry -> registry.addHook(rewriter));

    assertThat(script("echo").text()).contains("forbidden");
  }

  @Test
  void aGuardThatFailsRefuses() {
    ToolHook broken =
        new ToolHook() {
          @Override
          public void check(ToolCall call) {
            throw new StackOverflowError();
          }
        };
    host.plugin(registry -> registry.addHook(broken));

    assertThat(script("echo").isError()).isTrue();
    assertThat(ran).isEmpty();
  }

  @Test
  void hiddenVariablesAreNotInheritedInAnyLetterCase() {
    host.setting("guard.hideEnv", List.of("aws_*"))
        .variable("AWS_SECRET", "a")
        .variable("aws_other", "b")
        .variable("NOT_AWS_X", "c");

    assertThat(host.session().extensionContext().childEnvironment())
        .doesNotContainKeys("AWS_SECRET", "aws_other")
        .containsEntry("NOT_AWS_X", "c");
  }

  @Test
  void aSecretPrintedInTwoPiecesIsMaskedInTheNoticeTheEventAndTheLog() throws IOException {
    host.ttlSeconds(60)
        .setting("guard.maskEnv", List.of("*_TOKEN"))
        .variable("API_TOKEN", "hunter2-xyz")
        .variable("EMPTY_TOKEN", "");

    Call call = host.call("print", Map.of("pieces", List.of("key=hunt", "er2-xyz;")));
    host.advance(Duration.ofSeconds(30));
    assertThat(host.await(call).text()).contains("key=").doesNotContain("hunt");
    host.advance(Duration.ofSeconds(90));

    Event event = host.awaitEvent();
    assertThat(event.text() + event.payload()).contains("[masked];").doesNotContain("hunt", "xyz");
    assertThat(call.job().orElseThrow().rawStdout(0).readAllBytes())
        .asString(UTF_8)
        .isEqualTo("key=[masked];");
  }

  @Test
  void aShortenedRefusalShowsNoPartOfASecret() {
    host.setting("guard.deny", List.of("curl *"))
        .setting("guard.maskEnv", List.of("KEY"))
        .variable("KEY", "Q".repeat(300));

    assertThat(script("curl " + "Q".repeat(300)).text()).contains("`curl [masked]`");
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", "curl * | sh"})
  void aPatternThatCouldNeverApplyStopsStartUp(String pattern) {
    host.setting("guard.deny", List.of("rm *", pattern));

    assertThatThrownBy(host::session)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("guard.deny");
  }

  private ToolResult script(String script) {
    return host.run("remote", Map.of("script", script));
  }

  private ToolResult typed(String input) {
    return host.run("remote", Map.of("typed", input));
  }
}
