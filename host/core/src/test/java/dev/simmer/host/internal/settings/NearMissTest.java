package dev.simmer.host.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.config.Configuration;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NearMissTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "SIMMER_GUARD_DENYY, SIMMER_GUARD_DENY",
    "SIMMER_GAURD_DENY, SIMMER_GUARD_DENY",
    "SIMMER_GUARD_DENY_COMMANDS, SIMMER_GUARD_DENY",
    "SIMMER_DENY, SIMMER_GUARD_DENY",
    "SIMMER_WAIT_SECS, SIMMER_WAIT_SECONDS",
    "SIMMER_PROMPT_CACHE_TTL, SIMMER_PROMPT_CACHE_TTL_SECONDS",
    "SIMMER_TTL_SECONDS, SIMMER_PROMPT_CACHE_TTL_SECONDS"
  })
  void aNearMissIsRefusedWithWhatWasMeantAndWithoutItsValue(String typed, String meant) {
    assertThatThrownBy(() -> check(typed))
        .hasMessage(typed + " names no setting; did you mean " + meant + "?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SIMMER_GUARD_DENY",
        "SIMMER_GUARDDENY",
        "SIMMER_JAVA_OPTS",
        "SIMMER_JOB_12_3",
        "SIMMER_STORE",
        "SIMMER_HOME",
        "SIMMER_",
        "GUARD_DENYY"
      })
  void otherVariablesAreIgnored(String name) {
    assertThat(check(name)).isEmpty();
  }

  private List<String> check(String variable) {
    LayeredSettings settings =
        new LayeredSettings(
            Configuration.builder()
                .environment(Map.of(variable, "hunter2"))
                .managedFile(directory.resolve("none"))
                .build());
    new SettingsSection(() -> settings, "guard").texts("deny");
    new HostSettingsReader(settings).read(List.of(), List.of(), List.of(), List.of());
    return settings.rejectUnknownKeys(Set.of("guard.deny"));
  }
}
