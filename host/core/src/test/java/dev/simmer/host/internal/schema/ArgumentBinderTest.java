package dev.simmer.host.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.sdk.Param;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentBinderTest {
  enum View {
    LOG,
    FULL_SCREEN
  }

  private record Arguments(
      @Param("What to \"run\"") String command,
      OptionalInt timeout,
      @Param(name = "run_in_background") @Nullable Boolean background,
      Optional<View> view,
      @Nullable List<String> ids,
      OptionalDouble ratio,
      OptionalLong waitMs) {
    Arguments {
      switch (command) {
        case "illegal" -> throw new IllegalArgumentException("Not that one.");
        case "refused" -> throw new ToolException("Try another.");
        case "broken" -> throw new IllegalStateException("two\nlines");
        default -> {}
      }
    }
  }

  record None() {}

  private static final String OWN_SCHEMA =
      """
      {"type": "object",
       "properties": {
         "level": {"type": ["integer", "null"], "minimum": 1, "maximum": 9},
         "size": {"type": "number", "enum": [1, 2.5]},
         "rows": {"type": "array", "items": {
           "type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}},
         "labels": {"type": "object", "additionalProperties": {"type": "string"}},
         "anything": {}}}
      """;

  private final ArgumentBinder<Arguments> binder = binderOf(Arguments.class);
  private final ArgumentBinder<Map<String, Object>> own = binderOf(OWN_SCHEMA);

  @Test
  void derivesAFlatSchemaInTheRecordsOrder() {
    assertThat(binder.schemaJson())
        .isEqualTo(
            """
            {"type":"object","properties":{\
            "command":{"type":"string","description":"What to \\"run\\""},\
            "timeout":{"type":"integer"},\
            "run_in_background":{"type":"boolean"},\
            "view":{"type":"string","enum":["log","full_screen"]},\
            "ids":{"type":"array","items":{"type":"string"}},\
            "ratio":{"type":"number"},\
            "waitMs":{"type":"integer"}},"required":["command"]}\
            """);
    assertThat(binderOf(None.class).schemaJson())
        .isEqualTo("{\"type\":\"object\",\"properties\":{}}");
  }

  @Test
  void bindsEveryKindOfComponent() {
    assertThat(
            bind(
                binder,
                "{'command':'ls','timeout':5,'run_in_background':true,'view':'full_screen',"
                    + "'ids':['a'],'ratio':0.5,'waitMs':9000000000}"))
        .isEqualTo(
            new Arguments(
                "ls",
                OptionalInt.of(5),
                true,
                Optional.of(View.FULL_SCREEN),
                List.of("a"),
                OptionalDouble.of(0.5),
                OptionalLong.of(9_000_000_000L)));
    assertThat(bind(binder, "{'command':'ls'}"))
        .isEqualTo(
            new Arguments(
                "ls",
                OptionalInt.empty(),
                null,
                Optional.empty(),
                null,
                OptionalDouble.empty(),
                OptionalLong.empty()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'timeout':'45'}                   | {'timeout':45}
          {'timeout':45.0}                   | {'timeout':45}
          {'timeout':' 4.5e1 '}              | {'timeout':45}
          {'timeout':null,'view':''}         | {}
          {'timeout':'','other':null}        | {}
          {'timeout':45,'Timeout':'45'}      | {'timeout':45}
          {'runInBackground':'TRUE'}         | {'run_in_background':true}
          {'wait_ms':1}                      | {'waitMs':1}
          {'view':'Full-Screen'}             | {'view':'full_screen'}
          {'ids':'bash_1'}                   | {'ids':['bash_1']}
          {'ids':'[\\'a\\', 2]'}             | {'ids':['a','2']}
          {'ids':'[ -f x ]'}                 | {'ids':['[ -f x ]']}
          {'command':1.10}                   | {'command':'1.10'}
          {'command':true}                   | {'command':'true'}
          {'command':''}                     | {'command':''}
          """)
  void takesArgumentsAsModelsSendThem(String sent, String meant) {
    Map<String, Object> normalized = binder.normalize(parse(sent));

    assertThat(normalized).isEqualTo(parse(meant));
    assertThat(binder.normalize(normalized)).isEqualTo(normalized);
  }

  @Test
  void writesAWholeNumberWithoutAFraction() {
    assertThat(ArgumentBinder.write(binder.normalize(Map.of("ratio", 270))))
        .isEqualTo("{\"ratio\":270}");
    assertThat(ArgumentBinder.write(binder.normalize(Map.of("ratio", 0.5))))
        .isEqualTo("{\"ratio\":0.5}");
  }

  @Test
  void takesAnEmbeddersJavaValuesAndReturnsThemImmutable() {
    Map<String, Object> normalized =
        binder.normalize(Map.of("timeout", 45, "ratio", 2, "view", View.LOG));

    assertThat(normalized).isEqualTo(Map.of("timeout", 45L, "ratio", 2.0, "view", "log"));
    assertThatThrownBy(normalized::clear).isInstanceOf(UnsupportedOperationException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                                    | Missing argument: command.
          {'timeout':'soon'}                    | Argument timeout must be a whole number, not "soon".
          {'timeout':1.5}                       | Argument timeout must be a whole number, not 1.5.
          {'timeout':'1e999999999'}             | Argument timeout must be a whole number, not "1e999999999".
          {'command':'x','timeout':3000000000}  | Argument timeout must be at most 2147483647, not 3000000000.
          {'ratio':1e999}                       | Argument ratio must be a number, not 1E+999.
          {'run_in_background':'may\\nbe'}      | Argument run_in_background must be true or false, not a text of 6 characters.
          {'view':'tv'}                         | Argument view must be one of log, full_screen, not "tv".
          {'command':['ls']}                    | Argument command must be a string, not a list.
          {'ids':['a',null]}                    | Argument ids[1] must be a string, not null.
          {'command':'a','COMMAND':'b'}         | Argument command is given twice, with different values.
          {'cmd':'ls'}                          | Unknown argument "cmd". The arguments are command, timeout, run_in_background, view, ids, ratio, waitMs.
          {'command':'illegal'}                 | Not that one.
          {'command':'refused'}                 | Try another.
          {'command':'broken'}                  | The tool could not take these arguments: java.lang.IllegalStateException: two lines
          {'command':'l                         | The arguments are not valid JSON: the text is cut off. Send one JSON object.
          {'command':'ls',                      | The arguments are not valid JSON: the text is cut off. Send one JSON object.
          ['ls']                                | The arguments must be a JSON object, not a list.
          """)
  void refusesInOneLineThatNamesTheFault(String sent, String message) {
    assertThatThrownBy(() -> bind(binder, sent))
        .isInstanceOf(ToolException.class)
        .hasMessage(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "null", "{}", "\uFEFF{}"})
  void readsNothingAsNoArguments(String json) {
    assertThat(ArgumentBinder.parse(json)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{} x", "{}{}", "{a:1}", "{'a':1,'a':2}", "{'a':1e9999999999}", "{'a':[1}"})
  void refusesWhatIsNotOneJsonObject(String json) {
    assertThatThrownBy(() -> parse(json))
        .isInstanceOf(ToolException.class)
        .hasMessageMatching("The arguments are not valid JSON: .+ at character \\d+\\. Send .+");
  }

  @Test
  void refusesDeepNestingWithoutOverflowingTheStack() {
    Map<String, Object> cycle = new HashMap<>();
    cycle.put("anything", cycle);

    assertThatThrownBy(() -> parse("{'a':" + "[".repeat(100_000))).hasMessageContaining("64 deep");
    assertThatThrownBy(() -> own.normalize(cycle)).hasMessageContaining("64 deep");
  }

  @Test
  void damagedJsonOnlyEverGivesOneShortLine() {
    String sound = "{'command':'ls é😀','timeout':45,'ids':['a','b'],'view':'log','ratio':1e3}";
    String noise = "{}[]:,'\\\n\0-.e9 x\uD83D";
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 3_000; i++) {
      StringBuilder json = new StringBuilder(sound);
      json.setCharAt(random.nextInt(json.length()), noise.charAt(random.nextInt(noise.length())));
      json.deleteCharAt(random.nextInt(json.length()));
      try {
        bind(binder, json.toString());
      } catch (ToolException e) {
        refused++;
        assertThat(e.getMessage()).hasLineCount(1).hasSizeLessThan(200);
      }
    }
    assertThat(refused).isBetween(1_000, 2_999);
  }

  @Test
  void compactsASchemaThatIsGivenAsText() {
    assertThat(own.schemaJson()).isEqualTo(OWN_SCHEMA.replaceAll("\\s", ""));
  }

  @Test
  void followsAGivenSchemaIntoListsAndObjects() {
    assertThat(
            bind(
                own,
                "{'level':'3','size':1,'rows':{'N':'4'},'labels':'{\\'k\\':1}',"
                    + "'anything':{'a':[1,2.5,'x'],'b':null}}"))
        .isEqualTo(
            Map.of(
                "level", 3L,
                "size", 1.0,
                "rows", List.of(Map.of("n", 4L)),
                "labels", Map.of("k", "1"),
                "anything", Map.of("a", List.of(1L, 2.5, "x"))));
    assertThatThrownBy(() -> bind(own, "{'rows':[{}]}")).hasMessage("Missing argument: rows[0].n.");
    assertThatThrownBy(() -> bind(own, "{'level':0}")).hasMessageContaining("at least 1");
    assertThatThrownBy(() -> bind(own, "{'level':10}")).hasMessageContaining("at most 9");
    assertThatThrownBy(() -> bind(own, "{'size':2}")).hasMessageContaining("one of 1, 2.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'type':'object'                                        | is cut off
          {'type':'string'}                                       | must be an object with
          {'type':'object','properties':[]}                       | cannot have a list as properties
          {'type':'object','properties':{'a':{'type':'int'}}}     | unknown type "int"
          {'type':'object','properties':{},'required':['a']}      | requires a, which it lacks
          """)
  void refusesABadSchema(String schema, String problem) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> binderOf(schema.replace('\'', '"')))
        .withMessageStartingWith("tool t: ")
        .withMessageContaining(problem);
  }

  @Test
  void refusesAnUnsupportedRecord() {
    record Nested(Map<String, String> inner) {}
    record Twice(String a, @Param(name = "a") String b) {}

    assertThatIllegalArgumentException()
        .isThrownBy(() -> binderOf(Nested.class))
        .withMessageContaining("inner cannot hold a");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> binderOf(Twice.class))
        .withMessageContaining("two arguments are named a");
  }

  @Test
  void refusesADeclaredCommandThatRulesCouldNotRead() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                ArgumentBinder.of(
                    ToolSpec.builder("t", "", Arguments.class).command("cmd").build()))
        .withMessage("tool t: its schema lacks the command argument \"cmd\"");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                ArgumentBinder.of(
                    ToolSpec.builder("t", "", Arguments.class).input("ratio").build()))
        .withMessageContaining("must be a string");
  }

  private static <A extends Record> ArgumentBinder<A> binderOf(Class<A> type) {
    return ArgumentBinder.of(ToolSpec.of("t", "", type));
  }

  private static ArgumentBinder<Map<String, Object>> binderOf(String schema) {
    return ArgumentBinder.of(ToolSpec.builder("t", "", schema).build());
  }

  private static <A> A bind(ArgumentBinder<A> binder, String json) {
    return binder.bind(binder.normalize(parse(json)));
  }

  private static Map<String, Object> parse(String singleQuoted) {
    return ArgumentBinder.parse(singleQuoted.replace('\'', '"'));
  }
}
