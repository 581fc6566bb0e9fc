package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads messages from server-sent events, and remembers how to resume their stream. */
final class EventStream {
  private final Consumer<JsonNode> news;
  private String lastId = "";
  private long retryMillis;

  /** {@code news} is given each message that is not a response. */
  EventStream(Consumer<JsonNode> news) {
    this.news = news;
  }

  /** Gives nothing if the stream ends or breaks first. */
  Optional<JsonNode> readUntilResponse(InputStream body) throws IOException {
    Lines lines = new Lines(body);
    StringBuilder data = new StringBuilder();
    String id = lastId;
    try {
      for (String line = lines.next(); line != null; line = lines.next()) {
        String[] field = line.split(": ?", 2);
        String value = field.length == 2 ? field[1] : "";
        if (line.isEmpty()) {
          lastId = id;
          JsonNode message = Json.read(data.toString());
          if (Transport.isResponse(message)) {
            return Optional.of(message);
          }
          news.accept(message);
          data.setLength(0);
        } else if (field[0].equals("id")) {
          id = value;
        } else if (field[0].equals("retry") && value.matches("\\d{1,9}")) {
          retryMillis = Long.parseLong(value);
        } else if (field[0].equals("data")
            && data.append(value).append('\n').length() > Transport.LARGEST_MESSAGE) {
          throw new Transport.TooLarge();
        }
      }
    } catch (Transport.TooLarge e) {
      throw e;
    } catch (IOException broken) {
      // A stream that breaks is resumed just like one that ends.
    }
    // Some servers leave out the empty line after their last event.
    return Optional.of(Json.read(data.toString())).filter(Transport::isResponse);
  }

  /** Returns the id of the last whole event, or an empty string if the server gives none. */
  String lastId() {
    return lastId;
  }

  long retryMillis() {
    return retryMillis;
  }
}
