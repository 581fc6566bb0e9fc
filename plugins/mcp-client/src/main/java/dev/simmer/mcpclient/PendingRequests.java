package dev.simmer.mcpclient;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gives each request on a shared stream its response. An error without an id, which a server sends
 * for a message that it cannot read, goes to the latest request.
 */
final class PendingRequests {
  private record Pending(String method, CompletableFuture<JsonNode> response) {}

  @GuardedBy("this")
  private final NavigableMap<Long, Pending> pending = new TreeMap<>();

  /** The errors without an id, by the request that each was taken to be about. */
  @GuardedBy("this")
  private final Map<Long, JsonNode> guessed = new HashMap<>();

  /** Whether the server has been sent a notification since its last response. */
  @GuardedBy("this")
  private boolean notified;

  @GuardedBy("this")
  private @Nullable IOException failure;

  /** Notes a message that is about to be sent, and returns what {@link Transport#send} does. */
  synchronized CompletableFuture<JsonNode> add(JsonNode message) {
    if (failure != null) {
      return CompletableFuture.failedFuture(failure);
    }
    if (!Transport.isRequest(message)) {
      notified = true;
      return CompletableFuture.completedFuture(message);
    }
    long id = message.path("id").asLong();
    CompletableFuture<JsonNode> response = new CompletableFuture<>();
    pending.put(id, new Pending(message.path("method").asText(), response));
    var unused = response.whenComplete((answer, thrown) -> remove(id));
    return response;
  }

  synchronized void answer(JsonNode response) {
    long id = response.path("id").asLong(-1);
    Pending request = pending.get(id);
    if (request != null) {
      request.response().complete(response);
    } else if (guessed.containsKey(id)) {
      // The request has an answer of its own after all, so the error was about an earlier one.
      guess(pending.lowerEntry(id), guessed.remove(id));
    } else if (!response.hasNonNull("id") && response.has("error") && !isAboutNotice(response)) {
      guess(pending.lastEntry(), response);
    }
    notified = false;
  }

  /** Some servers wrongly answer a notification with an error, and then work as they should. */
  @GuardedBy("this")
  private boolean isAboutNotice(JsonNode error) {
    return notified
        && (error.at("/error/code").asInt() == ServerError.METHOD_NOT_FOUND
            || pending.values().stream().noneMatch(each -> each.method().equals("tools/call")));
  }

  @GuardedBy("this")
  private void guess(Map.@Nullable Entry<Long, Pending> request, JsonNode error) {
    if (request != null) {
      guessed.put(request.getKey(), error);
      request.getValue().response().complete(error);
    }
  }

  /** Fails every request, now and from now on. The first reason stands. */
  synchronized void failAll(IOException reason) {
    if (failure == null) {
      failure = reason;
      new TreeMap<>(pending)
          .values()
          .forEach(each -> each.response().completeExceptionally(reason));
    }
  }

  synchronized boolean hasFailed() {
    return failure != null;
  }

  private synchronized void remove(long id) {
    pending.remove(id);
  }
}
