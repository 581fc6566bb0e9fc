package dev.simmer.fakeprovider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** Numbers that stand for sequences of texts, so that a long prefix need not be kept. */
final class Fingerprints {
  static final long EMPTY = 0;

  private Fingerprints() {}

  static long extend(long fingerprint, String text) {
    long added = Hashing.farmHashFingerprint64().hashBytes(text.getBytes(UTF_8)).asLong();
    return fingerprint * 31 + added;
  }

  static String of(String text) {
    return Long.toHexString(extend(EMPTY, text));
  }
}
