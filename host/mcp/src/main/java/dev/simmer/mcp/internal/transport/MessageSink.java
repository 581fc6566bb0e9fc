package dev.simmer.mcp.internal.transport;

/** Where messages for a client go. Thread-safe. */
@FunctionalInterface
public interface MessageSink {
  /** Returns whether the message was written. */
  boolean write(Object message);
}
