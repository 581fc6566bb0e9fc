package dev.simmer.mcpclient;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Sends one HTTP request to a server's url. It follows redirects itself, because the JDK's client
 * would give the entry's headers to any origin, and it tries again when it is told to slow down.
 */
record HttpSender(ServerEntry.Http endpoint) {
  /** One for all servers, because before JDK 21 a client's threads cannot be ended. */
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 307, 308);
  private static final int MOST_REDIRECTS = 5;
  private static final int MOST_RETRIES = 4;
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  HttpResponse<InputStream> send(String method, String body, Map<String, String> headers)
      throws IOException, InterruptedException {
    for (int retries = 0; ; retries++) {
      HttpResponse<InputStream> response = follow(method, body, headers);
      Optional<Duration> pause = pauseAskedBy(response, Duration.ofSeconds(1L << retries));
      if (pause.isEmpty() || pause.get().compareTo(LONGEST_PAUSE) > 0 || retries == MOST_RETRIES) {
        return response;
      }
      response.body().close();
      Thread.sleep(Math.max(0, pause.get().toMillis()));
    }
  }

  private HttpResponse<InputStream> follow(String method, String body, Map<String, String> headers)
      throws IOException, InterruptedException {
    URI url = endpoint.url();
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(url)
              .method(
                  method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
      headers.forEach(request::setHeader);
      if (origin(url).equalsIgnoreCase(origin(endpoint.url()))) {
        endpoint.headers().forEach(request::setHeader);
      }
      HttpResponse<InputStream> response = send(request.build());
      Optional<String> location = response.headers().firstValue("Location");
      if (!REDIRECTS.contains(response.statusCode()) || location.isEmpty()) {
        return response;
      }
      response.body().close();
      URI next = url.resolve(location.get());
      if ("https".equalsIgnoreCase(url.getScheme())
          && !"https".equalsIgnoreCase(next.getScheme())) {
        throw new IOException("it redirects from https to an address that is not encrypted");
      }
      url = next;
    }
    throw new IOException("it redirects more than " + MOST_REDIRECTS + " times");
  }

  private static HttpResponse<InputStream> send(HttpRequest request)
      throws IOException, InterruptedException {
    BodySubscriber<InputStream> body = BodySubscribers.ofInputStream();
    try {
      return CLIENT.send(request, head -> body);
    } catch (ConnectException | HttpConnectTimeoutException e) {
      throw new IOException("nothing answers at its url", e);
    } catch (InterruptedException e) {
      // If the response has just begun, the JDK leaves it open, and the server would work on.
      var unused = body.getBody().thenAccept(HttpSender::closeQuietly);
      throw e;
    }
  }

  static void closeQuietly(InputStream body) {
    try {
      body.close();
    } catch (IOException alreadyBroken) {
      // Nobody reads this body any more, so its failure does not matter.
    }
  }

  private static String origin(URI url) {
    int usualPort = "https".equalsIgnoreCase(url.getScheme()) ? 443 : 80;
    int port = url.getPort() < 0 ? usualPort : url.getPort();
    return url.getScheme() + "://" + url.getHost() + ":" + port;
  }

  /**
   * Returns how long to wait, if the response says that the request was not run and may be resent.
   */
  private static Optional<Duration> pauseAskedBy(HttpResponse<?> response, Duration byDefault) {
    String after = response.headers().firstValue("Retry-After").orElse("").strip();
    if (response.statusCode() != 429 && (response.statusCode() != 503 || after.isEmpty())) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          after.matches("\\d{1,9}")
              ? Duration.ofSeconds(Long.parseLong(after))
              : Duration.between(Instant.now(), RFC_1123_DATE_TIME.parse(after, Instant::from)));
    } catch (DateTimeParseException e) {
      return Optional.of(byDefault);
    }
  }
}
