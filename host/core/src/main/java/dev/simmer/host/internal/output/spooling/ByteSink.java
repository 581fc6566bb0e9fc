package dev.simmer.host.internal.output.spooling;

/** A destination for bytes. Unlike an {@code OutputStream}, it throws no {@code IOException}. */
@FunctionalInterface
public interface ByteSink {
  void write(byte[] bytes, int offset, int length);
}
