package dev.simmer.terminal.internal.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.IntConsumer;

/**
 * Removes the marker, with the exit code, that {@code report.sh} prints when the command ends. The
 * marker follows the command's output, so once it has arrived all of that output has too.
 */
public final class EndMarkerFilter {
  private static final byte LEAD = 1;
  private static final int CODE_DIGITS = 3;

  private final byte[] marker;
  private final OutputStream sink;
  private final IntConsumer onEnd;
  private int matched;
  private int code;

  public EndMarkerFilter(String token, OutputStream sink, IntConsumer onEnd) {
    this.marker = ((char) LEAD + token).getBytes(US_ASCII);
    this.sink = sink;
    this.onEnd = onEnd;
  }

  public void accept(byte[] bytes, int length) throws IOException {
    int plainFrom = 0;
    for (int i = 0; i < length; i++) {
      if (matched > 0 && matched < marker.length && bytes[i] != marker[matched]) {
        sink.write(marker, 0, matched);
        matched = 0;
      }
      if (matched == 0 && bytes[i] != LEAD) {
        continue;
      }
      if (plainFrom < i) {
        sink.write(bytes, plainFrom, i - plainFrom);
      }
      plainFrom = i + 1;
      if (++matched > marker.length) {
        code = code * 10 + bytes[i] - '0';
      }
      if (matched == marker.length + CODE_DIGITS) {
        matched = 0;
        onEnd.accept(code);
      }
    }
    if (plainFrom < length) {
      sink.write(bytes, plainFrom, length - plainFrom);
    }
  }
}
