package dev.simmer.cli;

import dev.simmer.cli.stats.Count;
import dev.simmer.cli.stats.Tally;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import picocli.CommandLine.Command;

@Command(
    name = "stats",
    description = "Counts what Simmer did for your coding agents lately.",
    footer = "")
final class StatsCommand implements Callable<Integer> {
  private static final int WEEK = 7;

  private final Console console;

  StatsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Table table = new Table("", "TODAY", WEEK + " DAYS", Tally.DAYS + " DAYS");
    addRow(table, "Hand-offs", Count.HAND_OFFS, String::valueOf);
    addRow(table, "Time that those jobs ran", Count.JOB_SECONDS, Seconds::brief);
    addRow(table, "Wakes", Count.WAKES, String::valueOf);
    addRow(table, "Cache refreshes", Count.REFRESHES, String::valueOf);
    console.print(table.toString());
    return ExitCode.OK;
  }

  private static void addRow(Table table, String name, Count count, LongFunction<String> format)
      throws IOException {
    Tally tally = Tally.ofUser();
    table.add(
        name,
        format.apply(tally.sum(count, 1)),
        format.apply(tally.sum(count, WEEK)),
        format.apply(tally.sum(count, Tally.DAYS)));
  }
}
