package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.boot.ClusterInstance.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * A client of a {@link Cluster} that sends one message after another without waiting for replies.
 * It tries each until an instance accepts it, and sends every third again as if that was not heard.
 */
final class Talker {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Cluster cluster;
  private final String user;
  private final Executor threads;
  private final List<String> accepted = new CopyOnWriteArrayList<>();
  private final AtomicInteger posts = new AtomicInteger();
  private CompletableFuture<?> talking = CompletableFuture.completedFuture(true);

  Talker(Cluster cluster, String user, Executor threads) {
    this.cluster = cluster;
    this.user = user;
    this.threads = threads;
  }

  /** Sends so many more, in the background. */
  void talk(int messages) {
    for (int i = 0; i < messages; i++) {
      talking = talking.thenRunAsync(this::sendNext, threads);
    }
  }

  int accepted() {
    return accepted.size();
  }

  int retries() {
    return posts.get() - accepted.size();
  }

  /**
   * Waits until each message is in the history once and in order, with its reply before the next.
   */
  void awaitAnswers() {
    talking.join();
    eventually().pollInterval(Duration.ofMillis(400)).atMost(PATIENCE).untilAsserted(this::check);
  }

  private void sendNext() {
    int number = accepted.size();
    String key = user + "-" + number;
    String message =
        number % 4 == 1
            ? "/work " + ClusterInstance.JSON.writeValueAsString(new Work(key, 50, false, false))
            : key;
    for (int copies = number % 3 == 0 ? 2 : 1; copies > 0; copies--) {
      eventually()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(100))
          .atMost(PATIENCE)
          .until(
              () -> {
                posts.incrementAndGet();
                return cluster.post("tell", user, key + " " + message).isPresent();
              });
    }
    accepted.add(message);
  }

  private void check() throws IOException {
    List<String> messages = new ArrayList<>();
    List<String> echoes = new ArrayList<>();
    boolean answered = true;
    for (JsonNode event : cluster.post("history", user, "").orElseThrow(AssertionError::new)) {
      String type = event.path("type").asString();
      String text = event.path("text").asString();
      if (type.equals("message")) {
        assertThat(answered).as("a reply before " + text).isTrue();
        messages.add(text);
      } else if (type.equals("reply") && text.startsWith("You said " + user)) {
        assertThat(text).isEqualTo("You said " + messages.get(messages.size() - 1));
        echoes.add(text);
      }
      answered = type.equals("reply") || (answered && !type.equals("message"));
    }
    assertThat(messages).isEqualTo(accepted);
    assertThat(answered).as("a reply to " + user + "'s last message").isTrue();
    assertThat(echoes).doesNotHaveDuplicates();
    // A listener may get a reply again, but under the same id.
    List<String> heard =
        Files.readAllLines(cluster.replies()).stream()
            .filter(line -> line.startsWith(user + "-"))
            .distinct()
            .map(line -> line.substring(user.length() + 1, line.indexOf(' ')))
            .toList();
    assertThat(heard)
        .isEqualTo(IntStream.range(0, accepted.size()).mapToObj(String::valueOf).toList());
  }
}
