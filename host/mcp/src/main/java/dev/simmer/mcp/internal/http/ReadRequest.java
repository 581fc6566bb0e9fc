package dev.simmer.mcp.internal.http;

import static jakarta.servlet.http.HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE;
import static jakarta.servlet.http.HttpServletResponse.SC_UNSUPPORTED_MEDIA_TYPE;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;

/** A request whose body has been read for routing, and which an SDK's servlet can read again. */
final class ReadRequest extends HttpServletRequestWrapper {
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final byte[] body;

  ReadRequest(HttpServletRequest request, byte[] body) {
    super(request);
    this.body = body;
  }

  static ReadRequest read(HttpServletRequest request, int maxBytes) throws IOException {
    // A page on another site can post any other type without the browser asking first.
    if (!String.valueOf(request.getContentType()).matches("(?i)\\s*application/json\\s*(;.*)?")) {
      throw new RefusalException(
          SC_UNSUPPORTED_MEDIA_TYPE, "Send the header Content-Type: application/json.");
    }
    if (request.getContentLengthLong() <= maxBytes) {
      byte[] body = request.getInputStream().readNBytes(maxBytes);
      if (request.getInputStream().read() < 0) {
        return new ReadRequest(request, body);
      }
    }
    throw new RefusalException(
        SC_REQUEST_ENTITY_TOO_LARGE,
        "The message is over the limit of " + maxBytes + " bytes. Send less.");
  }

  byte[] body() {
    return body;
  }

  /** The SDK's servlets answer only at this path, and the container has matched the real one. */
  @Override
  public String getRequestURI() {
    return "/mcp";
  }

  @Override
  public String getCharacterEncoding() {
    return "UTF-8";
  }

  @Override
  public ServletInputStream getInputStream() {
    int start = Arrays.mismatch(body, BOM) == BOM.length ? BOM.length : 0;
    ByteArrayInputStream bytes = new ByteArrayInputStream(body, start, body.length - start);
    return new ServletInputStream() {
      @Override
      public int read() {
        return bytes.read();
      }

      @Override
      public int read(byte[] target, int offset, int length) {
        return bytes.read(target, offset, length);
      }

      @Override
      public boolean isFinished() {
        return bytes.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("the body has been read already");
      }
    };
  }
}
