package dev.simmer.terminal.internal.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;

/**
 * A request to a relay, in the form that {@code relay.sh} describes.
 *
 * @param arguments plain words of the host's own, which are asked for each time that it is sent
 * @param texts anything else, each {@link #escaped}
 */
record Request(String verb, Claim claim, Supplier<String> arguments, List<String> texts) {
  static final Request PING = of("ping", new Claim("-", "-"), "");

  static Request of(String verb, Claim claim, String arguments) {
    return new Request(verb, claim, () -> arguments, List.of());
  }

  /** Returns ASCII from which {@code printf %b} makes the bytes again. */
  static String escaped(byte[] bytes) {
    StringBuilder text = new StringBuilder(bytes.length);
    for (byte each : bytes) {
      if (each == '\n' || (each >= ' ' && each <= '~' && each != '\\')) {
        text.append((char) each);
      } else {
        HexFormat.of().toHexDigits(text.append("\\x"), each);
      }
    }
    return text.toString();
  }

  byte[] encode(long number) {
    String lengths = texts.stream().map(text -> "," + text.length()).collect(joining("", "-", ""));
    String line =
        String.join(" ", lengths, "" + number, verb, claim.id(), claim.token(), arguments.get());
    return (line + "\n" + String.join("", texts)).getBytes(US_ASCII);
  }
}
