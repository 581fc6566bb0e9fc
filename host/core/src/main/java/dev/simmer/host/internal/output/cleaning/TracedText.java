package dev.simmer.host.internal.output.cleaning;

import java.util.Arrays;

/**
 * Cleaned text in which each character knows its origin: the offset of the byte that it came from.
 * When the text is cut, the origins tell how many bytes were left out, and at which offset to read
 * them.
 *
 * <p>Origins never decrease. Characters that share one (a surrogate pair, a mask, a note) belong
 * together, and no cut separates them.
 */
public final class TracedText {
  private static final int NEARBY = 200;

  private final StringBuilder text = new StringBuilder();
  private long[] origins = new long[16];

  public int length() {
    return text.length();
  }

  char charAt(int index) {
    return text.charAt(index);
  }

  boolean isBlank() {
    return text.chars().allMatch(Character::isWhitespace);
  }

  public long origin(int index) {
    return origins[index];
  }

  /** The origin at {@code index}, or {@code end} if the text stops there. */
  public long originOr(int index, long end) {
    return index < length() ? origins[index] : end;
  }

  public boolean endsLine() {
    return length() > 0 && text.charAt(length() - 1) == '\n';
  }

  public void append(int codePoint, long origin) {
    int start = length();
    text.appendCodePoint(codePoint);
    reserve();
    origins[start] = origin;
    origins[length() - 1] = origin;
  }

  public void append(String unit, long origin) {
    int start = length();
    text.append(unit);
    reserve();
    Arrays.fill(origins, start, length(), origin);
  }

  public void append(TracedText other, int from, int to) {
    int start = length();
    text.append(other.text, from, to);
    reserve();
    System.arraycopy(other.origins, from, origins, start, to - from);
  }

  public void removeFirst(int count) {
    System.arraycopy(origins, count, origins, 0, length() - count);
    text.delete(0, count);
  }

  public void truncate(int length) {
    text.setLength(length);
  }

  /** The index of the first character that comes from {@code origin} or later. */
  public int indexOf(long origin) {
    int low = 0;
    int high = length();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (origins[middle] < origin) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Where a beginning of at most {@code room} characters ends: after a line, if one is near. */
  public int endOfHead(int room) {
    if (room >= length()) {
      return length();
    }
    int lineEnd = text.lastIndexOf("\n", room - 1) + 1;
    return indexOf(origins[room - lineEnd <= Math.min(NEARBY, room / 4) ? lineEnd : room]);
  }

  /** Where an ending of at most {@code room} characters starts: at a line, if one is near. */
  public int startOfTail(int room) {
    if (room >= length()) {
      return 0;
    }
    int start = length() - room;
    int lineStart = text.indexOf("\n", start - 1) + 1;
    boolean near = lineStart > 0 && lineStart - start <= Math.min(NEARBY, room / 4);
    return indexOf(origins[(near ? lineStart : start) - 1] + 1);
  }

  public String substring(int from, int to) {
    return text.substring(from, to);
  }

  /** The text of a single line, as patterns see it. */
  public String withoutLineEnd() {
    return text.substring(0, endsLine() ? length() - 1 : length());
  }

  @Override
  public String toString() {
    return text.toString();
  }

  private void reserve() {
    if (length() > origins.length) {
      origins = Arrays.copyOf(origins, Math.max(length(), 2 * origins.length));
    }
  }
}
