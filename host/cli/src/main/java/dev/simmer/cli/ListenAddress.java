package dev.simmer.cli;

import com.google.common.net.HostAndPort;
import java.net.InetSocketAddress;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code HOST:PORT}. With no host it is loopback. */
final class ListenAddress implements ITypeConverter<InetSocketAddress> {
  @Override
  public InetSocketAddress convert(String text) {
    HostAndPort parts = parse(text.strip().matches("\\d+") ? ":" + text.strip() : text.strip());
    InetSocketAddress address =
        new InetSocketAddress(
            parts.getHost().isEmpty() ? "127.0.0.1" : parts.getHost(), parts.getPort());
    if (address.isUnresolved()) {
      throw new TypeConversionException("the host " + parts.getHost() + " is unknown");
    }
    return address;
  }

  private static HostAndPort parse(String text) {
    try {
      HostAndPort parts = HostAndPort.fromString(text);
      if (parts.hasPort()) {
        return parts;
      }
    } catch (IllegalArgumentException malformed) {
      // The message below says what is wanted.
    }
    throw new TypeConversionException(
        "give a port up to 65535, or an address and a port such as 127.0.0.1:8080");
  }
}
