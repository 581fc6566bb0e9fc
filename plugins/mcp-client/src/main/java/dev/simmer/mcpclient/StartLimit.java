package dev.simmer.mcpclient;

import java.io.IOException;
import java.time.Duration;

/** The time that a server has for one stage of its start, counted from when this was made. */
final class StartLimit {
  private final Duration length;
  private final long start = System.nanoTime();

  StartLimit(Duration length) {
    this.length = length;
  }

  long nanosLeft() {
    return length.toNanos() - (System.nanoTime() - start);
  }

  IOException exceeded() {
    return new IOException(
        "it did not answer within " + length.toSeconds() + " s (mcpClient.startSeconds)");
  }
}
