package dev.simmer.boot.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;

/** Commands outlive a restart by default where the next instance can adopt them. */
@EnabledOnOs(OS.LINUX)
class CommandSurvivalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          simmer.store.url=                                           | 600
          simmer.store.url=/var/lib/agent.db                          | 600
          simmer.store.url=jdbc:postgresql://LocalHost:5433/agents    | 600
          simmer.store.url=jdbc:postgresql:agents                     | 600
          simmer.store.url=jdbc:postgresql://db/agents                |
          simmer.store.url=jdbc:postgresql://localhost.example/agents |
          simmer.store.url=jdbc:postgresql://localhost,db/agents      |
          spring.main.cloud-platform=kubernetes                       |
          simmer.terminal.launcher=Portable                           |
          simmer.shell.enabled=false                                  |
          simmer.terminal.surviveSeconds=0                            | 0
          simmer.terminal.survive-seconds=30                          | 30
          """)
  void theDefaultFollowsTheProperties(String property, String seconds) {
    assertThat(secondsWith(property, Map.of("simmerStore", "")))
        .isEqualTo(seconds == null ? List.of() : List.of(seconds));
  }

  @Test
  void aStoreOfTheApplicationsOwnMayBeAnywhere() {
    assertThat(secondsWith("a=b", Map.of("ownStore", ""))).isEmpty();
    assertThat(secondsWith("a=b", Map.of("simmerStore", "", "simmerDataSource", ""))).isEmpty();
  }

  private static List<String> secondsWith(String property, Map<String, Object> beans) {
    ConfigurableEnvironment environment = new AbstractEnvironment() {};
    TestPropertyValues.of("simmer.shell.enabled=true", "spring.main.cloud-platform=none")
        .and(property)
        .applyTo(environment);
    return HostSettings.of(environment, new StaticListableBeanFactory(beans)).overrides().stream()
        .filter(setting -> setting.key().contains("survive"))
        .map(setting -> String.valueOf(setting.value()))
        .toList();
  }
}
