package dev.simmer.terminal.internal.remote;

import dev.simmer.sdk.ToolException;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * This host's claim to one command on a remote.
 *
 * @param id names the command, and its directory on the far side
 * @param token names the claim. Once another host has adopted the command, this one is refused
 */
record Claim(String id, String token) {
  private static final SecureRandom RANDOM = new SecureRandom();

  static Claim toNewCommand() {
    return new Claim(randomName(), randomName());
  }

  /** Returns a new claim to a command whose id comes from a store, and will go into a path. */
  static Claim to(String id) {
    if (!id.matches("[0-9A-F]{24}")) {
      throw new ToolException("Its checkpoint names no command.");
    }
    return new Claim(id, randomName());
  }

  /** Is in capitals, so that a marker made of it passes any terminal unchanged. */
  private static String randomName() {
    byte[] bytes = new byte[12];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().withUpperCase().formatHex(bytes);
  }
}
