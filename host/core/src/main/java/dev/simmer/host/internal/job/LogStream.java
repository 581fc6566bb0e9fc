package dev.simmer.host.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.spooling.Stream;
import java.io.OutputStream;
import java.util.Objects;

/** One stream of a job's log, as a tool writes to it. */
public final class LogStream extends OutputStream {
  private final JobLog log;
  private final Stream stream;

  public LogStream(JobLog log, Stream stream) {
    this.log = log;
    this.stream = stream;
  }

  public void print(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    write(bytes, 0, bytes.length);
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    log.append(stream, bytes, offset, length);
  }
}
