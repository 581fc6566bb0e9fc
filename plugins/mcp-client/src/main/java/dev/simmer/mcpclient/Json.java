package dev.simmer.mcpclient;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;

/** The plugin's one JSON mapper, which changes no number that passes through it. */
final class Json {
  static final ObjectMapper JACKSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false)
          .registerModule(new SimpleModule().addSerializer(Double.class, new ShortestDouble()));

  private Json() {}

  static ObjectNode object() {
    return JACKSON.createObjectNode();
  }

  /** Returns a missing node for a text that is not JSON. */
  static JsonNode read(String text) {
    try {
      return JACKSON.readTree(text);
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** Reads a body that holds one message. */
  static JsonNode read(InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(Transport.LARGEST_MESSAGE + 1);
    if (bytes.length > Transport.LARGEST_MESSAGE) {
      throw new Transport.TooLarge();
    }
    return read(new String(bytes, UTF_8));
  }

  static String write(Object value) {
    try {
      return JACKSON.writeValueAsString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The host hands us a model's 3 as the double 3.0. It must go on as 3, because a server may
   * declare a number and then read an integer.
   */
  private static final class ShortestDouble extends JsonSerializer<Double> {
    /** From here on JavaScript, too, writes an exponent. */
    private static final double TOO_LONG_TO_SPELL_OUT = 1e21;

    @Override
    public void serialize(Double value, JsonGenerator json, SerializerProvider unused)
        throws IOException {
      BigDecimal digits = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
      boolean spellOut = digits.scale() < 0 && Math.abs(value) < TOO_LONG_TO_SPELL_OUT;
      json.writeNumber(spellOut ? digits.setScale(0) : digits);
    }
  }
}
