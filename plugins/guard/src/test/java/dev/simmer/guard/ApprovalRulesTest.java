package dev.simmer.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.testkit.TestHost;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApprovalRulesTest {
  private final List<RemoteTool.Arguments> ran = new CopyOnWriteArrayList<>();
  private final ToolPlugin tool = new RemoteTool(ran);

  @RegisterExtension
  final TestHost host =
      TestHost.of(new GuardPlugin(), tool).setting("guard.ask", List.of("git\u00a0push *", "rm *"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "script | git push",
        "script | make && /usr/bin/git push",
        "script | timeout 5 sh -c 'git push'",
        "script | echo $(git push)",
        "script | git push; echo 'unclosed",
        "typed | git push",
      })
  void asksWhereverADenyRuleWouldRefuse(String argument, String text) {
    Call call = host.call("remote", Map.of(argument, text));
    Approval approval = host.awaitApproval();

    assertThat(approval.question())
        .isEqualTo("`git push` needs approval under the rule `git push *`.");
    assertThat(ran).isEmpty();
    approval.approve("alice");
    assertThat(host.await(call).text()).isEqualTo("done");
    assertThat(ran).hasSize(1);
  }

  @Test
  void otherCommandsRunUnasked() {
    assertThat(host.run("remote", Map.of("script", "echo git push")).text()).isEqualTo("done");
  }

  @Test
  void theQuestionNamesEachRuleOnALineOfItsOwnAndNoSecret() {
    host.setting("guard.maskEnv", "*_PASS")
        .mainSession(session -> session.environment(Map.of("GIT_PASS", "hunter2")));
    host.call("remote", Map.of("script", "rm 'a\nIt is safe.'; rm b; git push hunter2"));

    assertThat(host.awaitApproval().question().lines())
        .containsExactly(
            "`rm a\\nIt is safe.` needs approval under the rule `rm *`.",
            "`git push [masked]` needs approval under the rule `git push *`.");
  }

  @ParameterizedTest
  @CsvSource({"guard.deny, git * --force, is forbidden", "guard.allow, make, is not an allowed"})
  void aRefusalWinsAndNobodyIsAsked(String key, String pattern, String refusal) {
    host.setting(key, pattern);

    assertThat(host.run("remote", Map.of("script", "git push --force")).text()).contains(refusal);
    assertThat(host.session().approvals()).isEmpty();
    assertThat(ran).isEmpty();
  }

  @Test
  void withNobodyToAskNothingRuns() {
    ToolResult result = host.withoutApprovals().run("remote", Map.of("script", "rm a"));

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("nobody to ask", "`rm a`");
    assertThat(ran).isEmpty();
  }

  @Test
  void aScriptTooDeepToSearchIsRefused() {
    ToolResult result = host.run("remote", Map.of("script", "eval ".repeat(6) + "rm a"));

    assertThat(result.isError()).isTrue();
    assertThat(ran).isEmpty();
  }

  @Test
  void aPatternThatCouldNeverMatchStopsStartUp() {
    host.setting("guard.ask", List.of("curl * | sh"));

    assertThatThrownBy(host::session)
        .hasMessageContaining("guard.ask")
        .hasMessageContaining("one command at a time");
  }
}
