package dev.simmer.host.internal.output.spooling;

/** One of a job's two output streams. Each has byte offsets of its own, counted after masking. */
public enum Stream {
  OUT,
  ERR
}
