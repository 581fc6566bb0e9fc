package dev.simmer.cli;

import com.google.common.base.Ascii;
import dev.simmer.cli.servers.ListedJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "ps",
    description = "Lists the jobs that your coding agents have running.",
    footer = "")
final class PsCommand implements Callable<Integer> {
  private static final int LONGEST_LABEL = 40;
  private static final int LONGEST_LINE = 60;

  private final Console console;

  @Option(
      names = {"-a", "--all"},
      description = "Also lists jobs that have ended.")
  private boolean all;

  PsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<ServerJob> jobs =
        ServerJob.all(console).stream().filter(each -> all || each.job().alive()).toList();
    Table table = new Table("JOB", "APP", "AGE", "STATE", "DIRECTORY", "WHAT", "LAST LINE");
    for (ServerJob each : jobs) {
      ListedJob job = each.job();
      table.add(
          each.name(),
          job.application(),
          Seconds.brief(job.ageSeconds()),
          job.state(),
          underHome(Path.of(job.directory())),
          Ascii.truncate(job.label(), LONGEST_LABEL, "…"),
          Ascii.truncate(job.lastLine(), LONGEST_LINE, "…"));
    }
    console.print(jobs.isEmpty() ? "No job is running." : table.toString());
    return ExitCode.OK;
  }

  private String underHome(Path directory) {
    Path home = Path.of(console.expandHome("~"));
    return (directory.startsWith(home)
            ? Path.of("~").resolve(home.relativize(directory))
            : directory)
        .toString();
  }
}
