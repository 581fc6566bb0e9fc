package dev.simmer.store;

import static com.google.common.base.Verify.verifyNotNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.VerifyException;
import java.io.IOException;
import java.io.StringReader;
import java.sql.SQLException;

/** Writes and reads the few columns that hold a map or a list. */
final class Json {
  /**
   * Lifts Jackson's limits on length. An event that could be written but not read back would block
   * all later events of its session.
   */
  private static final StreamReadConstraints ANY_LENGTH =
      StreamReadConstraints.builder()
          .maxStringLength(Integer.MAX_VALUE)
          .maxNameLength(Integer.MAX_VALUE)
          .maxNumberLength(Integer.MAX_VALUE)
          .build();

  private static final JsonMapper MAPPER =
      JsonMapper.builder(JsonFactory.builder().streamReadConstraints(ANY_LENGTH).build())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private Json() {}

  static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("A payload may hold only what JSON can.", e);
    }
  }

  static <T> T read(String json, TypeReference<T> type) throws SQLException {
    try {
      return verifyNotNull(MAPPER.readValue(new StringReader(json), type));
    } catch (IOException | VerifyException e) {
      throw Row.unreadable(e);
    }
  }
}
