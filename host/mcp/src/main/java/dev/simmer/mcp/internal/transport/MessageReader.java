package dev.simmer.mcp.internal.transport;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.PARSE_ERROR;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one message from each line. For a line that is not a valid message, it returns the error
 * response to send back.
 */
public final class MessageReader {
  /**
   * The deepest nesting that is parsed: far more than arguments need, and far less than would
   * overflow the stack.
   */
  private static final int MAX_DEPTH = 200;

  /**
   * The deepest nesting that is skipped in the search for a refused request's id. Skipping uses no
   * stack, but each level takes some memory.
   */
  private static final int MAX_SKIPPED_DEPTH = 200_000;

  /** An empty object takes three bytes of a message and twenty times that in memory. */
  private static final int MAX_TOKENS = 200_000;

  private static final int MAX_BATCH = 1000;

  private static final JsonFactory PARSERS = parsers(MAX_DEPTH, MAX_TOKENS);

  private final LineInput line;
  private final int maxBytes;

  public MessageReader(InputStream in, int maxBytes) {
    this.line = new LineInput(in);
    this.maxBytes = maxBytes;
  }

  /** Returns what the next line holds, or null at the end of input. */
  public @Nullable Incoming read() throws IOException {
    Incoming message = null;
    while (message == null && line.nextLine()) {
      byte[] bytes = line.readNBytes(maxBytes);
      int next = line.read();
      message = next < 0 ? parse(bytes) : oversized(bytes, (byte) next);
    }
    return message;
  }

  /** Returns what the bytes hold, or null if they are blank. */
  public static @Nullable Incoming parse(byte[] bytes) {
    try (JsonParser parser = PARSERS.createParser(bytes)) {
      if (parser.nextToken() == null) {
        return null;
      }
      Object value = Json.read(parser);
      if (parser.nextToken() != null) {
        return error(findId(stream(bytes)), PARSE_ERROR, "Send one message on each line.");
      }
      return value instanceof List<?> batch && !batch.isEmpty() ? batch(batch) : message(value);
    } catch (IOException e) {
      return error(findId(stream(bytes)), PARSE_ERROR, explain(e));
    }
  }

  private static Incoming batch(List<?> messages) {
    return messages.size() > MAX_BATCH
        ? error(null, INVALID_REQUEST, "A batch may have " + MAX_BATCH + " messages at most.")
        : new Incoming.Batch(messages.stream().map(MessageReader::message).toList());
  }

  /**
   * Words a parse failure for the client. Jackson's own messages give advice on configuring
   * Jackson, which a client cannot follow.
   */
  private static String explain(IOException failure) {
    if (failure instanceof StreamConstraintsException) {
      return "The message is nested over %d deep, has over %d JSON tokens, or has too long a number or name."
          .formatted(MAX_DEPTH, MAX_TOKENS);
    } else if (failure instanceof JsonEOFException) {
      return "The line ends in the middle of its JSON. Send each message on one line.";
    }
    return failure instanceof JsonProcessingException invalid && invalid.getLocation() != null
        ? "The line is not JSON in UTF-8, near byte " + invalid.getLocation().getByteOffset() + "."
        : "The line is not JSON in UTF-8.";
  }

  private static Incoming message(@Nullable Object value) {
    if (!(value instanceof Map<?, ?> fields)) {
      return error(null, INVALID_REQUEST, "A message is one JSON object.");
    }
    Object id = fields.get("id");
    boolean validId = id instanceof String || id instanceof Integer || id instanceof Long;
    if (JsonRpc.JSONRPC_VERSION.equals(fields.get("jsonrpc"))
        && fields.get("method") instanceof String method) {
      if (validId) {
        return new Incoming.Request(new JSONRPCRequest(method, id, fields.get("params")));
      }
      return fields.containsKey("id")
          ? error(null, INVALID_REQUEST, "A request's id is a string or an integer.")
          : new Incoming.Notification(new JSONRPCNotification(method, fields.get("params")));
    }
    return fields.containsKey("result") || fields.containsKey("error")
        ? new Incoming.Answer(id, fields.get("result"))
        : error(
            validId ? id : null,
            INVALID_REQUEST,
            "A request needs \"jsonrpc\": \"2.0\" and a \"method\".");
  }

  private Incoming oversized(byte[] head, byte next) {
    Object id =
        findId(new SequenceInputStream(stream(head), new SequenceInputStream(stream(next), line)));
    return error(
        id, INVALID_REQUEST, "The message is over the limit of " + maxBytes + " bytes. Send less.");
  }

  /**
   * Finds the id of a refused request, without which its caller would wait until it timed out. Some
   * clients write the id last, so what comes before it is skipped, not kept.
   */
  private static @Nullable Object findId(InputStream message) {
    try (JsonParser parser = parsers(MAX_SKIPPED_DEPTH, Long.MAX_VALUE).createParser(message)) {
      parser.nextToken();
      for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
        JsonToken value = parser.nextToken();
        if (name.equals("id") && value == JsonToken.VALUE_STRING) {
          return parser.getText();
        }
        if (name.equals("id") && value == JsonToken.VALUE_NUMBER_INT) {
          return parser.getLongValue();
        }
      }
      return null;
    } catch (IOException brokenBeforeTheId) {
      return null;
    }
  }

  private static JsonFactory parsers(int maxDepth, long maxTokens) {
    return JsonFactory.builder()
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(maxDepth)
                .maxTokenCount(maxTokens)
                .build())
        .build();
  }

  private static InputStream stream(byte... bytes) {
    return new ByteArrayInputStream(bytes);
  }

  private static Incoming error(@Nullable Object id, int code, String message) {
    return new Incoming.Invalid(JSONRPCResponse.error(id, new JSONRPCError(code, message)));
  }
}
