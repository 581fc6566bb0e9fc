package dev.simmer.mcp.internal.transport;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The line that answers one line from the client: a response, or for a batch an array of them. It
 * is written when every message that it answers is settled.
 */
public final class ReplyLine {
  private final MessageSink writer;
  private final boolean isBatch;
  private final List<Object> responses = new ArrayList<>();
  private final List<Consumer<Boolean>> listeners = new ArrayList<>();
  private final CompletableFuture<Boolean> settled = new CompletableFuture<>();
  private int unsettled;

  private ReplyLine(MessageSink writer, boolean isBatch, int messages) {
    this.writer = writer;
    this.isBatch = isBatch;
    unsettled = messages;
  }

  public static ReplyLine single(MessageSink writer) {
    return new ReplyLine(writer, false, 1);
  }

  public static ReplyLine batch(MessageSink writer, int messages) {
    return new ReplyLine(writer, true, messages);
  }

  /** Returns where the notifications and requests go that belong with this reply. */
  public MessageSink writer() {
    return writer;
  }

  /** Returns a future that completes when nothing more will be written for this reply. */
  public CompletableFuture<?> settled() {
    return settled;
  }

  /** Settles a message with a response. The listener is told whether the line was written. */
  public synchronized void respond(Object response, Consumer<Boolean> onWritten) {
    responses.add(response);
    listeners.add(onWritten);
    skip();
  }

  public void respond(Object response) {
    respond(response, written -> {});
  }

  /** Settles a message that gets no response, such as a notification or a cancelled request. */
  public synchronized void skip() {
    if (--unsettled > 0) {
      return;
    }
    if (!responses.isEmpty()) {
      boolean written = writer.write(isBatch ? responses : responses.get(0));
      listeners.forEach(listener -> listener.accept(written));
    }
    settled.complete(true);
  }
}
