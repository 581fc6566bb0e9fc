package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * Goes once through {@code mcp} and {@code run}, so that the JVM can archive the classes that they
 * load. The launcher does this on first use. It reads none of the user's settings.
 */
public final class Rehearsal {
  private static final String CLASSIC_CLIENT =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"rehearsal","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      {"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"process","arguments":{"action":"run","command":"echo"},"_meta":{"progressToken":1}}}
      """;
  private static final String MODERN_CLIENT =
      """
      {"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
      """;

  private final String script;
  private final CountDownLatch replies;

  private Rehearsal(String script) {
    this.script = script;
    replies =
        new CountDownLatch((int) script.lines().filter(line -> line.contains("\"id\"")).count());
  }

  /** Runs the rehearsal and exits. */
  public static void main(String[] arguments) {
    var unused = Main.takeOverProcess();
    Preload.forFirstReply();
    int failures =
        new Rehearsal(CLASSIC_CLIENT).serve("mcp")
            + new Rehearsal(MODERN_CLIENT).serve("mcp", "--companion", "--app", "claude");
    Console quiet = console(InputStream.nullInputStream(), OutputStream.nullOutputStream());
    // Ignore this exit code, because an administrator's rules may refuse the command.
    SimmerCommand.execute(quiet, "run", "--json", "--model", "openai/gpt-5", "echo");
    System.exit(failures);
  }

  private int serve(String... arguments) {
    return SimmerCommand.execute(console(requests(), replyCounter()), arguments);
  }

  private static Console console(InputStream in, OutputStream out) {
    Map<String, String> environment =
        Map.of(
            "PATH", System.getenv().getOrDefault("PATH", ""),
            "HOME", System.getProperty("simmer.home"));
    return new Console(in, out, System.err, environment, false);
  }

  /**
   * Returns the script as a stream that ends only after the last reply. The server aborts the calls
   * in flight when its input ends.
   */
  private InputStream requests() {
    InputStream end =
        new InputStream() {
          @Override
          public int read() {
            try {
              var unused = replies.await(20, SECONDS);
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            }
            return -1;
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            return read();
          }
        };
    return new SequenceInputStream(new ByteArrayInputStream(script.getBytes(UTF_8)), end);
  }

  private OutputStream replyCounter() {
    return new OutputStream() {
      @Override
      public void write(int character) {
        if (character == '\n') {
          replies.countDown();
        }
      }
    };
  }
}
