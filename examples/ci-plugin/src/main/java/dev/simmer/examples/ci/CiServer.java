package dev.simmer.examples.ci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.sdk.ToolException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** The CI server's HTTP interface. A request ends early if its thread is interrupted. */
record CiServer(HttpClient http, URI address) {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  JsonNode post(String path, String credential, Object body)
      throws IOException, InterruptedException {
    return JSON.readTree(
        send(
            request(path, credential)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))));
  }

  byte[] download(String path, String credential) throws IOException, InterruptedException {
    return send(request(path, credential));
  }

  void delete(String path, String credential) throws IOException, InterruptedException {
    send(request(path, credential).DELETE());
  }

  private HttpRequest.Builder request(String path, String credential) {
    return HttpRequest.newBuilder(address.resolve(path))
        .timeout(TIMEOUT)
        .header("Authorization", "Bearer " + credential);
  }

  private byte[] send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<byte[]> response = http.send(request.build(), BodyHandlers.ofByteArray());
    if (response.statusCode() / 100 != 2) {
      throw new ToolException(
          "The CI server answered %s: %s"
              .formatted(response.statusCode(), new String(response.body(), UTF_8)));
    }
    return response.body();
  }
}
