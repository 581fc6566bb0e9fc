package dev.simmer.mcp.internal.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One HTTP request of a known user, and what it has taken. Only its own thread uses it. */
final class Visit implements AutoCloseable {
  final HttpServletRequest request;
  final HttpServletResponse response;
  final UserSessions sessions;
  final Allowance allowance;

  /** The id of the JSON-RPC request, once that is known. */
  @Nullable Object requestId;

  private final Deque<Runnable> atEnd = new ArrayDeque<>();

  Visit(
      HttpServletRequest request,
      HttpServletResponse response,
      UserSessions sessions,
      Allowance allowance) {
    this.request = request;
    this.response = response;
    this.sessions = sessions;
    this.allowance = allowance;
  }

  void atEnd(Runnable action) {
    atEnd.push(action);
  }

  /** Counts the request as one of the user's open calls, or refuses it. */
  void countAsCall() {
    allowance.beginCall();
    atEnd(allowance::endCall);
  }

  @Override
  public void close() {
    atEnd.forEach(Runnable::run);
  }
}
