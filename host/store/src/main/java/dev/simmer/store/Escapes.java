package dev.simmer.store;

import java.sql.SQLDataException;
import java.util.HexFormat;

/**
 * Lets a text column hold any Java string. PostgreSQL refuses NUL, and UTF-8 has no lone
 * surrogates, so each of these is stored as U+001A and four hexadecimal digits, as is U+001A
 * itself. All other text is stored as it is.
 */
enum Escapes {
  UNICODE(Character.MAX_CODE_POINT),

  /** For a database whose encoding lacks most characters, such as LATIN1. */
  ASCII(0x7f);

  private static final char MARK = 0x1a;
  private static final int DIGITS = 4;

  private final int highest;

  Escapes(int highest) {
    this.highest = highest;
  }

  String escape(String text) {
    if (text.codePoints().allMatch(this::isStorable)) {
      return text;
    }
    StringBuilder stored = new StringBuilder();
    text.codePoints()
        .forEach(
            point -> {
              if (isStorable(point)) {
                stored.appendCodePoint(point);
              } else {
                for (char unit : Character.toChars(point)) {
                  stored.append(MARK).append(HexFormat.of().toHexDigits(unit));
                }
              }
            });
    return stored.toString();
  }

  static String unescape(String stored) throws SQLDataException {
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (int mark = stored.indexOf(MARK); mark >= 0; mark = stored.indexOf(MARK, from)) {
      text.append(stored, from, mark);
      from = mark + 1 + DIGITS;
      try {
        text.append((char) HexFormat.fromHexDigits(stored, mark + 1, from));
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw Row.unreadable(e);
      }
    }
    return from == 0 ? stored : text.append(stored, from, stored.length()).toString();
  }

  private boolean isStorable(int point) {
    boolean loneSurrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
    return point != 0 && point != MARK && point <= highest && !loneSurrogate;
  }
}
