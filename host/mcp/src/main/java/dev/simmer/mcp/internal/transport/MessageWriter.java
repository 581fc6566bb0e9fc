package dev.simmer.mcp.internal.transport;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one message, or one batch of them, on each line. Thread-safe. */
public record MessageWriter(OutputStream out) implements MessageSink {
  private static final Logger LOG = LoggerFactory.getLogger(MessageWriter.class);

  @Override
  public boolean write(Object message) {
    try {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      Json.write(message, line);
      // Write the message and its line break together, so that the client needs only one read.
      line.write('\n');
      synchronized (out) {
        line.writeTo(out);
        out.flush();
      }
      // A PrintStream, such as System.out, throws nothing.
      return !(out instanceof PrintStream printer && printer.checkError());
    } catch (IOException e) {
      LOG.warn("Cannot write to the MCP client: {}", e.getMessage());
      return false;
    }
  }
}
