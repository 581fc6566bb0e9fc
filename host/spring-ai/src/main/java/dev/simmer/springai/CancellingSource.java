package dev.simmer.springai;

import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import okhttp3.Call;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Source;

/**
 * A response's body that one thread can close while another reads it, as Spring AI does to cancel a
 * stream. OkHttp's own throws instead, and the provider then goes on writing and billing.
 */
final class CancellingSource extends ForwardingSource {
  private final Call call;
  private final ReentrantLock reading = new ReentrantLock();
  private volatile boolean closed;

  CancellingSource(Source body, Call call) {
    super(body);
    this.call = call;
  }

  @Override
  public long read(Buffer sink, long count) throws IOException {
    reading.lock();
    try {
      return closed ? -1 : super.read(sink, count);
    } catch (IOException e) {
      if (closed) {
        return -1;
      }
      throw e;
    } finally {
      reading.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    if (reading.isLocked()) {
      call.cancel();
    }
    reading.lock();
    try {
      super.close();
    } finally {
      reading.unlock();
    }
  }
}
