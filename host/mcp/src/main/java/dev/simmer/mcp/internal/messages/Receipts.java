package dev.simmer.mcp.internal.messages;

import dev.simmer.host.Delivery;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The deliveries that one reply carries. They are acknowledged once the reply has been written, and
 * taken back if it cannot be, or if the client cancels its request.
 */
public final class Receipts implements Delivery {
  private static final String KEY = Receipts.class.getName();

  private record Undo(Runnable onTakenBack) implements Delivery {
    @Override
    public void acknowledge() {}

    @Override
    public void takeBack() {
      onTakenBack.run();
    }
  }

  private final List<Delivery> deliveries = new ArrayList<>();
  private boolean takenBack;

  public static Receipts of(McpRequestContext request) {
    return (Receipts) request.transportContext().get(KEY);
  }

  /** Returns the context through which {@link #of} finds these while the request is handled. */
  public McpTransportContext addTo(McpTransportContext context) {
    return context.putAll(Map.of(KEY, this));
  }

  public void add(Delivery delivery) {
    synchronized (this) {
      if (!takenBack) {
        deliveries.add(delivery);
        return;
      }
    }
    delivery.takeBack();
  }

  public void onTakenBack(Runnable action) {
    add(new Undo(action));
  }

  public synchronized boolean isEmpty() {
    return deliveries.isEmpty();
  }

  @Override
  public void acknowledge() {
    copy().forEach(Delivery::acknowledge);
  }

  @Override
  public void takeBack() {
    synchronized (this) {
      takenBack = true;
    }
    copy().forEach(Delivery::takeBack);
  }

  private synchronized List<Delivery> copy() {
    return List.copyOf(deliveries);
  }
}
