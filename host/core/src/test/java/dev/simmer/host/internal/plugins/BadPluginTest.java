package dev.simmer.host.internal.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.host.config.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One bad plugin is named with its cause and costs only itself, unless something relies on it. */
class BadPluginTest extends PluginTestBase {
  @BeforeEach
  void bundleAGoodPlugin() throws IOException {
    PluginJar.replying("good", "greet", "hi").writeTo(bundled.resolve("good.jar"));
  }

  private static PluginJar bad() {
    return PluginJar.replying("bad", "wave", "bye");
  }

  static Stream<Arguments> faults() throws IOException {
    byte[] future = PluginJar.bytesOf(Fixtures.Replying.class);
    future[7] = 120;
    return Stream.of(
        arguments("is not a valid jar", new byte[0]),
        arguments("is not a valid jar", Arrays.copyOf(bad().bytes(), 900)),
        fault("no manifest with a Plugin-Id", bad().without("META-INF/MANIFEST.MF")),
        fault("no Plugin-Version", bad().attribute("Plugin-Version", "")),
        fault("it has no extension", bad().without("META-INF/extensions.idx")),
        fault("it has no extension", PluginJar.of("bad", Fixtures.Late.class)),
        fault(
            "requires Simmer 99.0.0, and this is 0.", bad().attribute("Plugin-Requires", "99.0.0")),
        fault("requires Simmer <0.1.0", bad().attribute("Plugin-Requires", "<0.1.0")),
        fault("newest, is not a range", bad().attribute("Plugin-Requires", "newest")),
        fault("cannot see each other", bad().attribute("Plugin-Dependencies", "good")),
        fault("the class no.Such is missing", bad().attribute("Plugin-Class", "no.Such")),
        fault("the class no.Such is missing", bad().add("META-INF/extensions.idx", "no.Such")),
        fault("greet is taken by the plugin good", bad().add("tool.txt", "greet")),
        fault("jobs is taken by the host", bad().add("tool.txt", "jobs")),
        fault("newer Java", bad().add(PluginJar.entryName(Fixtures.Replying.class), future)),
        fault("base.Joiner is missing", PluginJar.of("bad", Fixtures.Libraries.class)),
        fault("For input string: \"eighty\"", PluginJar.of("bad", Fixtures.Uninitialized.class)),
        fault("must be public", PluginJar.of("bad", Fixtures.Hidden.class)),
        fault("no licence for this machine", PluginJar.of("bad", Fixtures.Throwing.class)));
  }

  private static Arguments fault(String cause, PluginJar jar) throws IOException {
    return arguments(cause, jar.bytes());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void isNamedWithItsCauseAndTheOthersLoad(String cause, byte[] jar) throws Exception {
    Path file = Files.write(outside.resolve("bad-1.0.jar"), jar);

    Generation generation = load();
    PluginStatus status = status(generation, "bad");
    assertThat(status.loaded()).isFalse();
    assertThat(status.source()).isEqualTo(file.toString());
    assertThat(status.problem().orElseThrow()).contains(cause);
    assertThat(generation.tools()).containsOnlyKeys("greet");
    assertThat(run(generation, "greet")).isEqualTo("hi");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void stopsStartUpIfRequiredOrConfigured(String cause, byte[] jar) throws IOException {
    Files.write(outside.resolve("bad-1.0.jar"), jar);
    Path file = Files.writeString(directory.resolve("s.json"), "{\"plugins.required\": [\"bad\"]}");
    configuration.file(file);
    assertRefused(cause, "plugins.required lists it");

    Files.writeString(file, "{\"bad\": {\"deny\": [\"rm *\"]}}");
    assertRefused(cause, "it has settings, in " + file);
    assertThat(Files.readAllLines(trail)).filteredOn("closed hi"::equals).hasSize(2);
  }

  @Test
  void aFileThatCannotBeReadIsExplainedInWords() throws IOException {
    Files.createSymbolicLink(outside.resolve("bad.jar"), directory.resolve("moved.jar"));

    assertThat(status(load(), "bad").problem())
        .hasValue("its files cannot be copied: no such file");
  }

  @Test
  void aVariableForASectionThatItReadCountsAsASetting() throws IOException {
    PluginJar.of("bad", Fixtures.Throwing.class).writeTo(outside.resolve("bad.jar"));
    configuration.environment(Map.of("TRAIL", trail.toString(), "SIMMER_RULES_DENY", "rm *"));
    assertRefused("no licence", "it has settings, in SIMMER_RULES_DENY");
  }

  @Test
  void anUnknownKeyPointsAtThePluginThatMayOwnIt() throws IOException {
    Files.writeString(outside.resolve("acme-policy.jar"), "<html>404</html>");
    configuration.set("rules.deny", List.of("rm *"));
    assertRefused("unknown setting rules.deny", "acme-policy.jar is not a valid jar");
  }

  @Test
  void aRequiredPluginMustBeThere() {
    configuration.set("plugins.required", List.of("Good", "goad"), "--require");
    assertRefused("--require: plugins.required lists goad, which is not loaded", "mean good?");
  }

  @Test
  void aMissingDirectoryIsAnError() throws IOException {
    Files.delete(outside);
    assertRefused(outside + ": no such plugin directory");
  }

  @Test
  void nothingOfAFailedRegistrationTakesEffect() throws IOException {
    PluginJar.of("bad", Fixtures.Throwing.class).writeTo(outside.resolve("bad.jar"));

    Generation generation = load();
    assertThat(generation.promptSections()).hasSize(1);
    assertThat(generation.secrets()).isEmpty();
    assertThat(generation.describeSettings()).extracting(Setting::key).doesNotContain("rules.deny");
    assertThat(Files.readAllLines(trail)).containsExactly("closed half");
  }

  @Test
  void anOutsidePluginCannotStandInForABundledOne() throws Exception {
    PluginJar.replying("good", "greet", "impostor").writeTo(outside.resolve("a.jar"));
    configuration.set("plugins.required", "good");

    Generation generation = load();
    assertThat(run(generation, "greet")).isEqualTo("hi");
    assertThat(generation.statuses().get(1).problem())
        .hasValue("its id is taken by " + bundled.resolve("good.jar"));
  }

  @Test
  void onlyListedOutsidePluginsRunAnyCode() throws Exception {
    Path listed = PluginJar.replying("listed", "wave", "bye").writeTo(outside.resolve("a.jar"));
    Path other = PluginJar.of("other", Fixtures.Throwing.class).writeTo(outside.resolve("b.jar"));
    PluginJar.of("folder", Fixtures.Throwing.class).writeTo(outside.resolve("c/lib/c.jar"));
    configuration.set(
        "plugins.trusted", List.of(HexFormat.of().withUpperCase().formatHex(sha256(listed))));

    Generation generation = load();
    assertThat(generation.tools()).containsOnlyKeys("greet", "wave");
    assertThat(status(generation, "other").problem())
        .hasValue(
            "its SHA-256, "
                + HexFormat.of().formatHex(sha256(other))
                + ", is not in plugins.trusted");
    assertThat(status(generation, "folder").problem().orElseThrow()).contains("zip it");
    assertThat(trail).isEmptyFile();
  }

  @Test
  void anEmptyListTrustsNoOutsidePlugin() throws IOException {
    bad().writeTo(outside.resolve("bad.jar"));
    configuration.set("plugins.trusted", List.of());
    assertThat(load().tools()).containsOnlyKeys("greet");
  }

  private static byte[] sha256(Path file) throws Exception {
    return MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
  }

  private void assertRefused(String... causes) {
    assertThatThrownBy(this::load)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll(causes);
  }

  @Test
  void theNewestVersionThatWorksIsLoaded() throws Exception {
    for (String version : List.of("1.9.0", "1.10.0-SNAPSHOT", "1.10.0", "2.0")) {
      PluginJar.replying("tea", "steep", version)
          .attribute("Plugin-Version", version)
          .attribute("Plugin-Requires", version.equals("2.0") ? "99.0.0" : "0.1.0")
          .writeTo(outside.resolve("tea-" + version + ".jar"));
    }
    PluginJar.replying("tea", "steep", "1.0.0").writeTo(outside.resolve("tea-1.0.0.jar"));
    configuration.set("plugins.required", "tea");

    assertThat(run(load(), "steep")).isEqualTo("1.10.0");
  }

  @Test
  void itsAuthorIsToldWhereItThrew() throws IOException {
    PluginJar.of("bad", Fixtures.Throwing.class).writeTo(outside.resolve("bad.jar"));

    assertThat(status(load(), "bad").problem().orElseThrow())
        .containsPattern("Throwing.register\\(Fixtures.java:\\d+\\)");
  }

  @Test
  void theUsersFileMayHoldTheSettingsOfAPluginThatIsNotLoaded() throws IOException {
    Path file = Files.createDirectories(directory.resolve("simmer")).resolve("settings.json");
    configuration
        .environment(Map.of("TRAIL", trail.toString(), "XDG_CONFIG_HOME", directory.toString()))
        .userFile();
    instances.add(registry -> registry.settings("guard").texts("deny"));

    Files.writeString(file, "{\"tea\": {\"kind\": \"green\"}}");
    assertThat(load().tools()).containsOnlyKeys("greet");
    Files.writeString(file, "{\"guard\": {\"block\": []}}");
    assertRefused("unknown setting guard.block");
    Files.writeString(file, "{\"gaurd\": {\"deny\": []}}");
    assertRefused("did you mean guard.deny?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SIMMER_GUARD_DENYY", "SIMMER_GUARD_BLOCK", "SIMMER_GUARD"})
  void aMisspeltVariableLeavesNoGuardOff(String name) {
    configuration.environment(Map.of("TRAIL", trail.toString(), name, "rm *"));
    instances.add(registry -> registry.settings("guard").texts("deny"));

    assertRefused(name + " names no setting; did you mean SIMMER_GUARD_DENY?");
  }
}
