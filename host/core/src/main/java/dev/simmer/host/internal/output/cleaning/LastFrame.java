package dev.simmer.host.internal.output.cleaning;

/**
 * Passes lines on, and tells the sink which of them a later screen has replaced.
 *
 * <p>A frame is the text between one clearing of the screen and the next. It is replaced only once
 * a later frame has some text, so a program that clears the screen as it exits keeps its last
 * frame. Text from before the first clearing is no frame, and is never replaced.
 */
final class LastFrame implements LineSink {
  private static final long NONE = -1;

  private final LineSink sink;
  private long framesStart = NONE;
  private long replacedUntil = NONE;
  private boolean framesHaveText;

  LastFrame(LineSink sink) {
    this.sink = sink;
  }

  /** Starts a frame. Every earlier line has been passed, and comes from before {@code origin}. */
  void startFrame(long origin) {
    if (framesStart == NONE) {
      framesStart = origin;
      sink.framesBegin();
    } else if (framesHaveText) {
      replacedUntil = origin;
    }
  }

  /** Keeps everything so far, whatever is cleared later. */
  void endFrames() {
    framesStart = NONE;
    replacedUntil = NONE;
    framesHaveText = false;
  }

  @Override
  public void line(TracedText line) {
    if (framesStart != NONE && !line.isBlank()) {
      beforeText();
    }
    sink.line(line);
  }

  @Override
  public void note(long start, long end, String what) {
    if (framesStart != NONE) {
      beforeText();
    }
    sink.note(start, end, what);
  }

  private void beforeText() {
    if (replacedUntil != NONE) {
      sink.dropFrames(framesStart, replacedUntil);
      replacedUntil = NONE;
    }
    framesHaveText = true;
  }
}
