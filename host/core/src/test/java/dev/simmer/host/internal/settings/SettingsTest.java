package dev.simmer.host.internal.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.Setting;
import dev.simmer.host.internal.settings.HostSettings.Notify;
import dev.simmer.sdk.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final String CLEAN =
      """
      {
        "promptCache": {"ttlSeconds": 45, "cacheAwareTimeouts": false, "readCost": 0.1},
        "events": {"notify": "next-turn"},
        "tools": {"disabled": ["bash"]}
      }
      """;

  @TempDir Path directory;
  private Path file;
  private Path managed;
  private Configuration.Builder builder;

  @BeforeEach
  void isolate() {
    file = directory.resolve("settings.json");
    managed = directory.resolve("managed.json");
    builder = Configuration.builder().environment(Map.of()).managedFile(managed);
  }

  @Test
  void theHostsKeysAndDefaultsArePinned() {
    assertThat(listing().stream().map(setting -> setting.key() + " " + setting.json()))
        .containsExactly(
            "approval.timeoutSeconds 3600",
            "callbacks.url null",
            "events.notify \"wake\"",
            "limits.attachmentBytes 3145728",
            "limits.commandBytes 1048576",
            "limits.finishedJobs 200",
            "limits.hostJobs 1024",
            "limits.jobLogBytes 67108864",
            "limits.messageBytes 8388608",
            "limits.parkedJobs 1000",
            "limits.resultChars 30000",
            "limits.sessionJobs 64",
            "limits.totalLogBytes 1073741824",
            "plugins.required []",
            "plugins.trusted null",
            "promptCache.cacheAwareTimeouts true",
            "promptCache.keepWarm.maxRefreshes null",
            "promptCache.keepWarm.policy null",
            "promptCache.readCost null",
            "promptCache.resolver null",
            "promptCache.safetyBufferSeconds 30",
            "promptCache.ttlSeconds null",
            "promptCache.writeCost null",
            "store.retentionDays 7",
            "tools.disabled []",
            "tools.virtualThreads true",
            "wait.policy \"cache\"",
            "wait.seconds 60");
    assertThat(read().limits())
        .isEqualTo(
            new HostSettings.Limits(
                1 << 20, 8 << 20, 30_000, 3 << 20, 64, 1024, 1000, 200, 64 << 20, 1 << 30));
  }

  @Test
  void theManualListsEachKeyWithItsDefault() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("simmer.root"), "docs/settings.md"));
    for (Setting setting : listing()) {
      String shown = setting.value() == null ? "none" : "`" + setting.json() + "`";
      assertThat(manual).contains("| `" + setting.key() + "` | " + shown + " |");
    }
  }

  @Test
  void eachLayerWinsOverThoseBeforeItWhateverTheOrderOfCalls() throws IOException {
    Path user = Files.createDirectory(directory.resolve("simmer")).resolve("settings.json");
    Files.writeString(user, limits(1, "commandBytes", "finishedJobs", "hostJobs", "sessionJobs"));
    Files.writeString(file, limits(2, "finishedJobs", "hostJobs", "sessionJobs"));
    Files.writeString(managed, "{\"wait.seconds\": 5}");
    builder
        .set("limits.sessionJobs", 4, "--flag")
        .set("wait.seconds", 4)
        .environment(
            Map.of(
                "XDG_CONFIG_HOME", directory.toString(),
                "SIMMER_LIMITS_HOST_JOBS", "3",
                "SIMMER_LIMITS_SESSION_JOBS", "3",
                "SIMMER_WAIT_SECONDS", "3"))
        .file(file)
        .userFile();

    assertThat(listing())
        .contains(
            Setting.of("limits.resultChars", 30_000L, "default"),
            Setting.of("limits.commandBytes", 1L, user.toString()),
            Setting.of("limits.finishedJobs", 2L, file.toString()),
            Setting.of("limits.hostJobs", 3L, "SIMMER_LIMITS_HOST_JOBS"),
            Setting.of("limits.sessionJobs", 4L, "--flag"),
            Setting.of("wait.seconds", 5L, managed.toString()));
  }

  @Test
  void theDefaultWaitPolicyCountsAsChosenOnlyIfALayerSaysSo() {
    assertThat(read().waitPolicy()).isEmpty();
    builder.set("wait.policy", "Cache");
    assertThat(read().waitPolicy()).hasValue("cache");
  }

  private static String limits(int value, String... keys) {
    return "{'limits': {'%s': %d}}"
        .formatted(String.join("': " + value + ", '", keys), value)
        .replace('\'', '"');
  }

  @Test
  void noSpellingOverridesAManagedValueEvenANullOrAnEmptyList() throws IOException {
    Files.writeString(managed, "{\"promptCache\": {\"ttlSeconds\": null}, \"tools.disabled\": []}");
    builder.set("PROMPT_CACHE.TTL_SECONDS", 9).environment(Map.of("SIMMER_TOOLS_DISABLED", "bash"));

    assertThat(read().ttlSeconds()).isEmpty();
    assertThat(read().disabledTools()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "// later\n", "{\"wait\": {", "[]", "{} {}", "{\"wiat.seconds\": 1}"})
  void aMalformedManagedFileStopsStartUp(String content) throws IOException {
    Files.writeString(managed, content);
    assertThat(error()).startsWith(managed.toString());
  }

  @Test
  void anUnreadableManagedFileStopsStartUp() throws IOException {
    Files.createSymbolicLink(managed, directory.resolve("unmounted/managed.json"));
    assertThat(error()).isEqualTo(managed + ": cannot read the settings: no such file");

    Files.delete(managed);
    Files.createDirectory(managed);
    assertThat(error()).startsWith(managed + ": cannot read the settings");
  }

  static Stream<byte[]> savedByPeople() {
    Stream<String> texts =
        Stream.of(
            "\uFEFF" + CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            "# mine\n" + CLEAN.replace(",\n", ", // größe\n /* or\n so */") + "// end",
            CLEAN.replace("]}", ",],},"),
            CLEAN.replace("45", "\" 45\"").replace("0.1", "\"0.1\"").replace("false", "\"False\""),
            CLEAN.replace("45", "45.0").replace("0.1", "1e-1"),
            CLEAN.toUpperCase(Locale.ROOT).replace("FALSE", "false"),
            CLEAN.replace("ttlSeconds", "ttl_seconds").replace("next-turn", "NEXT_TURN"),
            CLEAN.replace(
                "\"events\": {\"notify\": \"next-turn\"}", "\"events.notify\": \"nextTurn\""),
            CLEAN.replace("[\"bash\"]", "\"bash\""),
            CLEAN.replace("45", "45, \"TTLSeconds\": \"45\""),
            CLEAN.replace("45,", "45}, \"promptCache\": {"),
            CLEAN.replace("\"events\"", "\"wait\": {}, \"limits\": null, \"events\""));
    return Stream.concat(
        texts.map(text -> text.getBytes(UTF_8)), Stream.of(("\uFEFF" + CLEAN).getBytes(UTF_16LE)));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("savedByPeople")
  void aFileAsPeopleSaveItGivesTheCleanResult(byte[] saved) throws IOException {
    builder.file(Files.writeString(file, CLEAN));
    HostSettings clean = read();
    assertThat(clean.ttlSeconds()).hasValue(45);
    assertThat(clean.cacheAwareTimeouts()).isFalse();
    assertThat(clean.readCost()).hasValue(0.1);
    assertThat(clean.notifyMode()).isEqualTo(Notify.NEXT_TURN);
    assertThat(clean.disabledTools()).containsExactly("bash");

    Files.write(file, saved);
    assertThat(read()).isEqualTo(clean);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "\uFEFF", "\uFEFF\r\n", "// nothing yet", "{}"})
  void anEmptyFileSetsNothing(String content) throws IOException {
    HostSettings defaults = read();
    builder.file(Files.writeString(file, content));
    assertThat(read()).isEqualTo(defaults);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"wait": {"secnods": 5}}              | unknown setting wait.secnods; did you mean wait.seconds?
          {"ttlSeconds": 5}                     | did you mean promptCache.ttlSeconds?
          {"promptCache": {"ttl": 5}}           | did you mean promptCache.ttlSeconds?
          {"wait": 5}                           | wait is a section; set a key in it, such as wait.policy
          {"wait": {"seconds": {"n": 5}}}       | wait.seconds cannot be an object
          {"tools": {"disabled": {}}}           | tools.disabled cannot be an object
          {"tools": {"disabled": [["bash"]]}}   | tools.disabled cannot hold lists or objects
          {"wait.seconds": 5, "Wait.Seconds": 6} | wait.seconds is set twice, to 5 and 6
          {"wait.seconds": 5, "wait.seconds": null} | wait.seconds is set twice, to 5 and null
          {"wait.seconds": "1,500"}             | wait.seconds must be a whole number from 1 to 2147483647, not "1,500"
          {"wait.seconds": 1.5}                 | not 1.5
          {"wait.seconds": 0}                   | not 0
          {"wait.seconds": 4294967297}          | not 4294967297
          {"wait.seconds": 1e999999999}         | not 1E+999999999
          {"wait.seconds": 1e99999999999}       | 1e99999999999
          {"wait.seconds": [5]}                 | not [5]
          {"wait.policy": "fxed"}               | wait.policy must be one of cache, fixed, not "fxed"
          {"events.notify": false}              | must be one of wake, next-turn, off, not false
          {"promptCache.readCost": "NaN"}       | must be a number above 0
          {"promptCache.resolver": "mine"}      | must be a name that a plugin registered, and none did
          {"promptCache.cacheAwareTimeouts": 2} | must be true or false, not 2
          {"tools.disabled": ["bsah"]}          | each item one of bash, jobs, not ["bsah"]
          {"tools.disabled": [null]}            | not [null]
          {"plugins.required": "guard, audit"}  | must be a list in square brackets
          {"plugins.trusted": ["abc"]}          | each item a SHA-256 of 64 hex digits
          {"wait": {"seconds": 5}               | line 1: not valid JSON: it ends before
          {'wait': {}}                          | was expecting double-quote
          {"wait.seconds": 060}                 | Leading zeroes not allowed
          {"wait.seconds": NaN}                 | Non-standard token 'NaN'
          {"tools.disabled": ["bash"}}          | expected ']'
          """)
  void aMistakeIsOneLineThatNamesTheFileAndTheCause(String content, String cause)
      throws IOException {
    builder.file(Files.writeString(file, content));
    assertThat(error())
        .startsWith(file.toString())
        .contains(cause)
        .doesNotContain("Feature", "Source:");
  }

  @Test
  void aFileInAnOldEncodingIsNotMisread() throws IOException {
    builder.file(Files.writeString(file, "{\n\"plugins.required\": [\"größe\"]}", ISO_8859_1));
    assertThat(error()).startsWith(file + ", line 2").contains("UTF-8");
  }

  @Test
  void aHugeFileIsRefusedUnparsed() throws IOException {
    builder.file(Files.writeString(file, " ".repeat(1 << 20) + "{}"));
    assertThat(error()).endsWith("the file is larger than 1 MiB");
  }

  @Test
  void aFileThatWasNamedMustExist() {
    builder.file(file);
    assertThat(error()).isEqualTo(file + ": cannot read the settings: no such file");
  }

  @Test
  void aStrongerLayerDoesNotHideAMistake() throws IOException {
    builder.file(Files.writeString(file, "{\"wait.seconds\": \"soon\"}")).set("wait.seconds", 5);
    assertThat(error()).startsWith(file + ": wait.seconds must be");
  }

  @Test
  void aDamagedFileIsReadOrRefusedButNeverCrashes() throws IOException {
    builder.file(file);
    Random random = new Random(6);
    int refused = 0;
    for (int round = 0; round < 500; round++) {
      byte[] bytes = CLEAN.getBytes(UTF_8);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
      Files.write(file, bytes);
      Throwable thrown = catchThrowable(this::read);
      if (thrown != null) {
        assertThat(thrown).isInstanceOf(ConfigurationException.class).message().hasLineCount(1);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(400);
  }

  @Test
  void variablesSetKnownKeysAndOthersAreLeftAlone() {
    builder.environment(
        Map.of(
            "SIMMER_PROMPT_CACHE_KEEP_WARM_MAX_REFRESHES", "0",
            "SIMMER_PROMPTCACHE_TTLSECONDS", "45",
            "SIMMER_TOOLS_DISABLED", "bash, jobs",
            "SIMMER_WAIT_SECONDS", "",
            "SIMMER_JAVA_OPTS", "-Xmx1g"));
    HostSettings settings = read();

    assertThat(settings.maxRefreshes()).hasValue(0);
    assertThat(settings.ttlSeconds()).hasValue(45);
    assertThat(settings.disabledTools()).containsExactly("bash", "jobs");
    assertThat(settings.waitSeconds()).isEqualTo(60);
  }

  @Test
  void aWrongVariableIsNamed() {
    builder.environment(Map.of("SIMMER_WAIT_SECONDS", "5s"));
    assertThat(error()).startsWith("SIMMER_WAIT_SECONDS: wait.seconds must be a whole number");

    builder.environment(Map.of("SIMMER_TOOLS_DISABLED", "[\"bash\""));
    assertThat(error()).startsWith("SIMMER_TOOLS_DISABLED: not valid JSON");

    builder.environment(Map.of("SIMMER_LIMITS_HOST_JOBS", "1", "SIMMER_LIMITS_HOSTJOBS", "2"));
    assertThat(error()).startsWith("SIMMER_LIMITS_HOSTJOBS and SIMMER_LIMITS_HOST_JOBS: ");
  }

  @Test
  void aPluginReadsItsSectionAndItsTextStaysAsWritten() {
    builder
        .environment(Map.of("SIMMER_MY_TOOL_DENY", "[\"rm {a,b}\", \" X \"]"))
        .set("myTool.command", " Echo \"$X\" ", "--command")
        .set("myTool.mode", Notify.NEXT_TURN);
    LayeredSettings all = new LayeredSettings(builder.build());
    Settings section = new SettingsSection(() -> all, "myTool");

    assertThat(section.texts("deny")).containsExactly("rm {a,b}", " X ");
    assertThat(section.text("command")).hasValue(" Echo \"$X\" ");
    assertThat(section.choice("mode", Notify.OFF)).isEqualTo(Notify.NEXT_TURN);
    assertThat(section.integer("tries", 3, 1)).isEqualTo(3);
    assertThat(section.flag("quiet", true)).isTrue();
    assertThat(section.invalid("command", "is too loud"))
        .hasMessage("--command: myTool.command is too loud");
    assertThatThrownBy(() -> section.integer("command", 1, 1))
        .isInstanceOf(ConfigurationException.class);
  }

  private HostSettings read() {
    return read(new LayeredSettings(builder.build()));
  }

  private static HostSettings read(LayeredSettings settings) {
    var unused = new PluginRules(settings);
    HostSettings host =
        new HostSettingsReader(settings)
            .read(List.of("bash", "jobs"), List.of(), List.of(), List.of());
    settings.rejectUnknownKeys(Set.of());
    return host;
  }

  private List<Setting> listing() {
    LayeredSettings settings = new LayeredSettings(builder.build());
    read(settings);
    return settings.describe();
  }

  private String error() {
    Throwable thrown = catchThrowable(this::read);
    assertThat(thrown).isInstanceOf(ConfigurationException.class);
    return thrown.getMessage();
  }
}
