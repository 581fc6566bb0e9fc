package dev.simmer.terminal.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.terminal.Chunks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EndMarkerFilterTest {
  @Test
  void onlyTheWholeEndMarkerIsTakenOut() throws IOException {
    byte[] output = "a\001\001tok\001b\001token042after".getBytes(UTF_8);
    for (int seed = 0; seed < 100; seed++) {
      ByteArrayOutputStream log = new ByteArrayOutputStream();
      List<Integer> codes = new ArrayList<>();
      EndMarkerFilter marker = new EndMarkerFilter("token", log, codes::add);

      for (byte[] chunk : Chunks.of(output, new Random(seed))) {
        marker.accept(chunk, chunk.length);
      }

      assertThat(log.toString(UTF_8)).isEqualTo("a\001\001tok\001bafter");
      assertThat(codes).containsExactly(42);
    }
  }
}
