package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.FakeProvider.JSON;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the fake rejects what a real provider would, and accepts the nearest good request. */
class RejectionsTest {
  private static final Map<String, String> SHORTHAND =
      Map.of(
          "HI", "{'role':'user','content':'Hi'}",
          "USE",
              "{'role':'assistant','content':[{'type':'tool_use','id':'a','name':'t','input':{}}]}",
          "RESULT", "{'role':'user','content':[{'type':'tool_result','tool_use_id':'a'}]}",
          "CALLS", "{'role':'assistant','tool_calls':[{'id':'a','function':{'name':'t'}}]}",
          "ANSWER", "{'role':'tool','tool_call_id':'a','content':''}",
          "FUNCTION", "{'type':'function_call','call_id':'a','name':'t'}",
          "OUTPUT", "{'type':'function_call_output','call_id':'a'}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          messages  | HI, USE, RESULT, HI                          |
          messages  | HI, {'role':'assistant','content':[]}, HI    | messages.1: all messages must
          messages  | {'role':'user','content':' '}                | non-whitespace text
          messages  | {'role':'user','content':'\\ud83d'}          | no low surrogate
          messages  | HI, USE                                      | messages.1: `tool_use` ids were
          messages  | HI, USE, HI, RESULT                          | messages.1: `tool_use` ids were
          messages  | RESULT                                       | unexpected `tool_use_id`
          messages  | HI, USE, RESULT, RESULT                      | a single result
          messages  | HI, USE, RESULT, USE, RESULT                 | must be unique
          chat      | HI, CALLS, ANSWER, HI                        |
          chat      | HI, CALLS, HI, ANSWER                        | must be followed by tool
          chat      | HI, ANSWER                                   | must be a response to
          chat      | HI, {'role':'assistant'}, HI                 | expected a string, got null
          chat      | {'role':'assistant','tool_calls':[{}]}       | does not match pattern
          responses | HI, FUNCTION, OUTPUT                         |
          responses | HI, FUNCTION, HI                             | No tool output found
          responses | HI, OUTPUT                                   | No tool call found
          responses | {'type':'reasoning','id':'rs_1'}, HI         | required following item
          responses | {'type':'reasoning','encrypted_content':'x'} | could not be verified
          responses | {'type':'message','id':'msg_1-1_rs_1'}       | required 'reasoning' item
          """)
  void aHistory(String api, String messages, String error) {
    for (var shorthand : SHORTHAND.entrySet()) {
      messages = messages.replace(shorthand.getKey(), shorthand.getValue());
    }
    check(api, "'messages':[%s],'input':[%s]".formatted(messages, messages), error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'properties':{'a':true}                             |                  |
          'oneOf':[{}]                                        | at the top level | at the top level
          'properties':{'a':{'type':'array','items':[{}]}}    | draft 2020-12    | Invalid schema
          'properties':{'a':{'type':'text'}}                  | draft 2020-12    | Invalid schema
          'properties':{'a':{'type':'array'}}                 |                  | missing items
          'properties':{'a b':{}}                             | Property keys    |
          """)
  void aSchema(String keywords, String anthropic, String openAi) {
    String schema = "{'type':'object'," + keywords + "}";
    String function = "'name':'t','parameters':" + schema;
    String hi = "'messages':[" + SHORTHAND.get("HI") + "],";

    check("messages", hi + "'tools':[{'name':'t','input_schema':" + schema + "}]", anthropic);
    check("chat", hi + "'tools':[{'function':{" + function + "}}]", openAi);
    check("responses", "'tools':[{'type':'function'," + function + "}]", openAi);
  }

  @ParameterizedTest
  @CsvSource({
    "png, image/png, 8000, 1,",
    "gif, image/gif, 2001, 20,",
    "png, image/png, 8001, 1, 8000 pixels",
    "png, image/png, 2001, 21, many-image requests",
    "png, image/png, 1, 101, too much media",
    "jpeg, image/png, 1, 1, appears to be a image/jpeg",
    "bmp, image/png, 1, 1, Could not process image",
    "bmp, image/bmp, 1, 1, Input should be"
  })
  void anImage(String format, String label, int height, int count, String error) throws Exception {
    checkImages(picture(format, height), label, count, error);
  }

  @Test
  void anImageThatIsDamagedOrTooLarge() throws Exception {
    byte[] png = picture("png", 500);

    checkImages(Arrays.copyOf(png, png.length / 2), "image/png", 1, "Could not process image");
    checkImages(Arrays.copyOf(png, 4_000_000), "image/png", 1, "exceeds 5 MB");
    check(
        "chat",
        "'messages':[{'role':'user','content':[{'image_url':{'url':'data:image/png;base64,AA'}}]}]",
        "unsupported image");
  }

  private static void checkImages(byte[] bytes, String label, int count, String error) {
    String image =
        "{'type':'image','source':{'type':'base64','media_type':'%s','data':'%s'}}"
            .formatted(label, Base64.getEncoder().encodeToString(bytes));
    String content = String.join(",", Collections.nCopies(count, image));
    check("messages", "'messages':[{'role':'user','content':[" + content + "]}]", error);
  }

  private static byte[] picture(String format, int height) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(1, height, BufferedImage.TYPE_BYTE_GRAY), format, bytes);
    return bytes.toByteArray();
  }

  private static void check(String api, String fields, String error) {
    String request = ("{'max_tokens':99," + fields + "}").replace('\'', '"');
    WireFormat format = OutputLimitsTest.APIS.get(api);
    if (error == null) {
      assertThatCode(() -> format.read(JSON.readTree(request))).doesNotThrowAnyException();
    } else {
      assertThatExceptionOfType(Rejection.class)
          .isThrownBy(() -> format.read(JSON.readTree(request)))
          .withMessageContaining(error);
    }
  }
}
