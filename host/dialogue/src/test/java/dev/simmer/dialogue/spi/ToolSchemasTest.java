package dev.simmer.dialogue.spi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolSchemasTest {
  @Test
  void anAcceptableSchemaKeepsItsBytes() {
    String schema = "{\"type\": \"object\", \"properties\": {\"$ref\": {\"maximum\": 1.50}}}";

    assertThat(ToolSchemas.acceptable(schema)).isEqualTo(schema);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'properties':{'a':true,'b':false}} | /properties | {'a':{}}
          {'properties':{'a':{'type':'array'}}} | /properties/a/items | {}
          {'properties':{'a':{'items':[{'type':'string'},true]}}} | /properties/a/items | {'anyOf':[{'type':'string'},{}]}
          {'properties':{'a':{'$ref':'#/$defs/x%20y'}},'$defs':{'x y':{'type':'integer'}}} | /properties/a | {'type':'integer'}
          {'type':'object','properties':{'next':{'$ref':'#'}}} | /properties/next | {'type':'object'}
          {'properties':{'a':{'$ref':'other.json','title':'A'}}} | /properties/a | {'title':'A'}
          {'oneOf':[{'required':['a','b']},{'required':['a']}]} | /required | ['a']
          {'allOf':[{'required':['a']},{'required':['b']}]} | /required | ['a','b']
          {'anyOf':[{'properties':{'a':{'const':1}}},{'properties':{'a':{'const':2}}}]} | /properties/a | {'anyOf':[{'const':1},{'const':2}]}
          """)
  void whatAProviderWouldRefuseIsRewritten(String schema, String pointer, String expected) {
    var rewritten = Json.parse(ToolSchemas.acceptable(schema.replace('\'', '"')));

    assertThat(rewritten.at(pointer).toString()).isEqualTo(expected.replace('\'', '"'));
    assertThat(rewritten.path("type").asText()).isEqualTo("object");
  }

  @Test
  void referencesThatDoubleAtEachLevelStaySmall() {
    StringBuilder schema = new StringBuilder("{'$ref':'#/$defs/0','$defs':{'60':{}");
    for (int i = 0; i < 60; i++) {
      String next = "{'$ref':'#/$defs/" + (i + 1) + "'}";
      schema.append(",'%d':{'properties':{'a':%s,'b':%s}}".formatted(i, next, next));
    }

    assertThat(ToolSchemas.acceptable((schema + "}}").replace('\'', '"')))
        .hasSizeLessThan(10_000)
        .doesNotContain("$ref");
  }
}
