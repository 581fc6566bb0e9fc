package dev.simmer.terminal.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PromptDetectorTest {
  private final List<Boolean> reports = new ArrayList<>();
  private boolean blocked;
  private int looks;
  private long now;
  private long printed;
  private final PromptDetector watch = new PromptDetector(this::look, reports::add, 0);

  private boolean look() {
    looks++;
    return blocked;
  }

  private void pass(int millis, int bytesEachStep) {
    for (long end = now + millis; now < end; ) {
      now += 10;
      printed += bytesEachStep;
      watch.update(printed, now);
    }
  }

  @Test
  void aPromptIsBelievedOnTheSecondLook() {
    blocked = true;

    pass(490, 0);
    assertThat(reports).isEmpty();
    pass(10, 0);
    assertThat(reports).containsExactly(true);
  }

  @Test
  void flowingOutputIsNeverLookedIntoAndLongSilenceRarely() {
    pass(60_000, 1);
    assertThat(looks).isZero();

    pass(60_000, 0);
    assertThat(looks).isBetween(10, 20);
  }

  @Test
  void aProgramThatRedrawsWhileItWaitsIsAnnouncedOnce() {
    blocked = true;

    for (int i = 0; i < 10; i++) {
      pass(3000, 0);
      pass(10, 500);
    }

    assertThat(reports).containsExactly(true);
  }

  @Test
  void aWaitEndsWithInputOrWhenTheProgramGoesOnByItself() {
    blocked = true;
    pass(500, 0);

    watch.inputSent(now);
    assertThat(reports).containsExactly(true, false);
    pass(100, 0);
    assertThat(reports).containsExactly(true, false, true);

    blocked = false;
    pass(3000, 1);
    assertThat(reports).containsExactly(true, false, true, false);
  }

  @Test
  void anIdleProgramThatStirsWithoutPrintingIsAnnouncedOnce() {
    blocked = true;
    pass(500, 0);

    blocked = false;
    pass(1500, 0);
    blocked = true;
    pass(30_000, 0);
    assertThat(reports).containsExactly(true);

    blocked = false;
    pass(15_000, 0);
    assertThat(reports).containsExactly(true, false);
  }
}
