package dev.simmer.cli.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TallyTest {
  private static final LocalDate TODAY = LocalDate.of(2027, 1, 10);

  @Test
  void sumsTheDaysAskedForAndForgetsThoseThatAreTooOld(@TempDir Path folder) throws IOException {
    for (int age : new int[] {30, 29, 7, 6, 0, 0}) {
      new Tally(folder, TODAY.minusDays(age)).add(Count.WAKES, 1);
    }
    Tally tally = new Tally(folder, TODAY);

    assertThat(tally.sum(Count.WAKES, 1)).isEqualTo(2);
    assertThat(tally.sum(Count.WAKES, 7)).isEqualTo(3);
    assertThat(tally.sum(Count.WAKES, 99)).isEqualTo(5);
    assertThat(tally.sum(Count.HAND_OFFS, 99)).isZero();
  }
}
