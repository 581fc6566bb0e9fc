package dev.simmer.cli.stats;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder with a file for each day, to which servers and hooks append lines such as {@code WAKES
 * 1}. It uses nothing but the JDK, because {@code simmer await} does.
 */
public record Tally(Path folder, LocalDate today) {
  /** How many days are kept. */
  public static final int DAYS = 30;

  /** Returns the tally in the folder that the launcher has named. */
  public static Tally ofUser() {
    return new Tally(
        Path.of(System.getProperty("simmer.stats")), LocalDate.now(ZoneId.systemDefault()));
  }

  /** Adds to today's count. */
  public void add(Count count, long amount) {
    Path file = folder.resolve(today.toString());
    try {
      if (!Files.exists(file)) {
        Files.createDirectories(folder);
        deleteOldDays();
      }
      Files.writeString(file, count + " " + amount + "\n", CREATE, APPEND);
    } catch (IOException e) {
      // A full disk must not fail a job, and a hook's warning would go to the model.
    }
  }

  /** Returns the sum over the last {@code days}, of which today is one. */
  public long sum(Count count, int days) throws IOException {
    Pattern line = Pattern.compile("(?m)^" + count + " (\\d{1,12})$");
    long sum = 0;
    for (int age = 0; age < days; age++) {
      Path file = folder.resolve(today.minusDays(age).toString());
      if (Files.exists(file)) {
        sum +=
            line.matcher(Files.readString(file))
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
      }
    }
    return sum;
  }

  private void deleteOldDays() throws IOException {
    Path oldest = folder.resolve(today.minusDays(DAYS - 1).toString());
    try (Stream<Path> files = Files.list(folder)) {
      for (Path old : files.filter(file -> file.compareTo(oldest) < 0).toList()) {
        Files.deleteIfExists(old);
      }
    }
  }
}
