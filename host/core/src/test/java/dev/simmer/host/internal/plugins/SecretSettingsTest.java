package dev.simmer.host.internal.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.Setting;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plugin masks appears in no listing of the settings, and in no error about them. */
class SecretSettingsTest extends PluginTestBase {
  private static final String TOKEN = "hunter2";

  record None() {}

  @Test
  void aSecretReachesItsPluginAndNoOutput() throws IOException {
    file("{'ci.token': 'an-older-token'}");
    configuration.set("ci.token", TOKEN);
    try (Host host =
        Host.builder()
            .configuration(configuration.build())
            .plugin(
                registry -> {
                  String token = registry.settings("ci").secret("token").orElseThrow();
                  registry.addTool(
                      ToolSpec.of("leak", "Leaks.", None.class),
                      (none, job) -> {
                        job.stdout().write(token.getBytes(StandardCharsets.UTF_8));
                        return ToolResult.of(token.length() + " " + token + " an-older-token");
                      });
                })
            .build()) {
      Session session = host.newSession().open();

      assertThat(session.call("leak", Map.of()).result().toCompletableFuture().join().text())
          .isEqualTo("[masked]\n7 [masked] [masked]");
      assertThat(host.settings()).contains(Setting.of("ci.token", "[masked]", "code"));
    }
  }

  @Test
  void commandsDoNotInheritTheVariableThatSetsASecret() {
    configuration.environment(Map.of("SIMMER_CI_TOKEN", TOKEN));
    instances.add(registry -> registry.settings("ci").secret("token"));

    assertThat(load().hides("SIMMER_CI_TOKEN")).isTrue();
    assertThat(load().hides("SIMMER_CI_URL")).isFalse();
  }

  @Test
  void aCheckpointThatHoldsASecretIsRefused() throws InterruptedException {
    ToolPlugin plugin =
        registry -> {
          registry.maskSecret("hunter2-hunter2");
          registry.addTool(
              ToolSpec.of("build", "Builds.", None.class),
              (none, job) -> {
                job.checkpoint(Map.of("url", "https://ci.invalid/7?token=hunter2-hunter2"));
                return ToolResult.of("saved");
              });
        };
    try (Host host = Host.builder().configuration(configuration.build()).plugin(plugin).build()) {
      assertThat(host.newSession().open().call("build", Map.of()).await().text())
          .contains("the checkpoint's url holds a secret");
    }
  }

  @Test
  void anUnsetSecretIsListedAsUnset() {
    instances.add(registry -> assertThat(registry.settings("ci").secret("token")).isEmpty());

    assertThat(load().describeSettings()).contains(Setting.of("ci.token", null, "default"));
  }

  @Test
  void aListingMasksWhatAnyPluginMasksButNotTheHostsOwnValues() {
    configuration
        .set("ci.url", "https://me:" + TOKEN + "@ci")
        .set("ci.headers", List.of("Bearer " + TOKEN, "plain"))
        .set("ci.pin", 7);
    instances.add(
        registry -> {
          Settings settings = registry.settings("ci");
          settings.text("url");
          settings.texts("headers");
          settings.integer("pin", 0, 0);
        });
    instances.add(registry -> List.of(TOKEN, "7").forEach(registry::maskSecret));

    assertThat(load().describeSettings())
        .contains(
            Setting.of("ci.url", "https://me:[masked]@ci", "code"),
            Setting.of("ci.headers", List.of("Bearer [masked]", "plain"), "code"),
            Setting.of("ci.pin", "[masked]", "code"),
            Setting.of("store.retentionDays", 7L, "default"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'ci.token': ['hunter2']}",
        "{'ci.token': hunter2}",
        "{'ci.token': 'hunter2', 'CI.TOKEN': 'hunter3'}",
        "{'ci.plain': ['hunter2']}",
        "{'ci.plain': 'hunter2', 'CI.PLAIN': 'hunter3'}",
        "{'ci.list': 'hunter2,hunter3'}",
        "{'ci.token': 'hunter2', 'wait.seconds': 'hunter2'}",
        "{'ci.token': 'hunter\\\"2', 'wait.seconds': 'hunter\\\"2'}",
        "{'ci.token': 'hunterLONG', 'wait.seconds': 'hunterLONG'}",
        "{'ci.token': 'hunter-invalid'}",
        "{'ci.token': 'hunter-thrown'}"
      })
  void anErrorShowsNoSecret(String json) throws IOException {
    file(json.replace("LONG", "x".repeat(300)));
    instances.add(
        registry -> {
          Settings settings = registry.settings("ci");
          settings.text("plain").ifPresent(registry::maskSecret);
          settings.texts("list").forEach(registry::maskSecret);
          String token = settings.secret("token").orElse("");
          if (token.endsWith("invalid")) {
            throw settings.invalid("token", "is not accepted: " + token);
          } else if (token.endsWith("thrown")) {
            throw new IllegalStateException("no login", new IOException("401 for " + token));
          }
        });

    Throwable error = catchThrowable(this::load);

    assertThat(error).isInstanceOf(ConfigurationException.class);
    assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("hunter");
  }

  @Test
  void anErrorStillNamesTheKeyAndTheKindOfValue() throws IOException {
    file("{'ci.token': 123456}");
    instances.add(registry -> registry.settings("ci").secret("token"));

    assertThatThrownBy(this::load)
        .hasMessageEndingWith("settings.json: ci.token must be text in quotes, not a number");
  }

  @Test
  void theStatusOfAPluginThatFailedIsMasked() throws IOException {
    instances.add(registry -> registry.maskSecret("Plugin-Version"));
    PluginJar.replying("bad", "greet", "hi")
        .attribute("Plugin-Version", "")
        .writeTo(outside.resolve("bad.jar"));

    assertThat(status(load(), "bad").problem().orElseThrow()).contains("no [masked]");
  }

  private void file(String json) throws IOException {
    configuration.file(
        Files.writeString(directory.resolve("settings.json"), json.replace('\'', '"')));
  }
}
