package dev.simmer.host.internal.output.cleaning;

/** Takes what cleaning produces, in order. */
public interface LineSink {
  /** What the note says that stands for the frames given to {@link #dropFrames}. */
  String EARLIER_SCREENS = "of earlier screens left out";

  LineSink NOWHERE =
      new LineSink() {
        @Override
        public void line(TracedText line) {}

        @Override
        public void note(long start, long end, String what) {}
      };

  /**
   * Takes a line with its LF, or without one if the output stops there or the line is so long that
   * it comes in pieces. The text is only valid during the call.
   */
  void line(TracedText line);

  /** Takes a note in place of the bytes from {@code start} to {@code end}, which are not shown. */
  void note(long start, long end, String what);

  /** Hears that the screen was cleared, so that {@link #dropFrames} may take back what follows. */
  default void framesBegin() {}

  /**
   * Hears that a new screen replaces everything given since {@link #framesBegin}, which came from
   * the bytes from {@code start} to {@code end}. A sink that searches every line ignores this.
   */
  default void dropFrames(long start, long end) {}

  static String noteText(long bytes, String what) {
    return "[" + bytes + " bytes " + what + "]\n";
  }
}
