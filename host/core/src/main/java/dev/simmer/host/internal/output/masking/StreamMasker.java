package dev.simmer.host.internal.output.masking;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.internal.output.spooling.ByteSink;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Masks the secrets in one stream, with the same result however the stream is chunked. Bytes that
 * may begin a secret are held back until later ones decide it.
 */
public final class StreamMasker implements ByteSink {
  private static final byte[] MASK = Secrets.MASK.getBytes(UTF_8);
  private static final byte[] NOTHING = {};

  private final Secrets secrets;
  private final ByteSink sink;

  /** Matches not yet passed on, as a longer match may still cover them. In order, and disjoint. */
  private final Deque<Match> matches = new ArrayDeque<>();

  /** Starts with the bytes that are held back: those from {@code passed} to {@code received}. */
  private byte[] held = NOTHING;

  private int state = SecretTrie.START;
  private long received;
  private long passed;
  private long maskedUntil;

  public StreamMasker(Secrets secrets, ByteSink sink) {
    this.secrets = secrets;
    this.sink = sink;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (secrets.isEmpty()) {
      sink.write(bytes, offset, length);
      return;
    }
    SecretTrie trie = secrets.trie();
    int current = state;
    for (int i = 0; i < length; i++) {
      current = trie.next(current, bytes[offset + i]);
      if (current != SecretTrie.START && trie.matched(current) > 0) {
        long end = received + i + 1;
        found(end - trie.matched(current), end);
      }
    }
    state = current;
    pass(received + length - trie.undecided(current), bytes, offset, length);
  }

  /** Passes what is held back. Should the rest of a secret come after all, it is still masked. */
  public void flush() {
    pass(received, NOTHING, 0, 0);
  }

  private void found(long start, long end) {
    long first = start;
    while (!matches.isEmpty() && matches.getLast().end() > first) {
      first = Math.min(first, matches.removeLast().start());
    }
    matches.addLast(new Match(first, end));
  }

  /** Passes everything before {@code decided}, out of the held bytes and the chunk after them. */
  private void pass(long decided, byte[] chunk, int offset, int length) {
    long heldStart = passed;
    while (!matches.isEmpty() && matches.getFirst().start() < decided) {
      Match match = matches.removeFirst();
      passPlain(match.start(), heldStart, chunk, offset);
      if (match.start() >= maskedUntil) {
        sink.write(MASK, 0, MASK.length);
      }
      passed = match.end();
      maskedUntil = match.end();
    }
    passPlain(decided, heldStart, chunk, offset);

    int remaining = (int) (received + length - passed);
    int fromChunk = Math.min(remaining, length);
    int fromHeld = remaining - fromChunk;
    byte[] next = remaining > held.length ? new byte[2 * remaining] : held;
    if (fromHeld > 0) {
      System.arraycopy(held, (int) (passed - heldStart), next, 0, fromHeld);
    }
    System.arraycopy(chunk, offset + length - fromChunk, next, fromHeld, fromChunk);
    held = next;
    received += length;
  }

  private void passPlain(long until, long heldStart, byte[] chunk, int offset) {
    long heldEnd = Math.min(until, received);
    if (passed < heldEnd) {
      sink.write(held, (int) (passed - heldStart), (int) (heldEnd - passed));
      passed = heldEnd;
    }
    if (passed < until) {
      sink.write(chunk, offset + (int) (passed - received), (int) (until - passed));
      passed = until;
    }
  }

  private record Match(long start, long end) {}
}
