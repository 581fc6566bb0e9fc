package dev.simmer.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "logs",
    description = "Prints a job's output. The model can still read all of it.",
    footer = "")
final class LogsCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "JOB", description = "A job as simmer ps names it, or just its id.")
  private String name = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Goes on printing until the job has ended.")
  private boolean follow;

  LogsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    ServerJob found = ServerJob.find(name, console);
    try {
      found.server().copyOutput(found.job().id(), follow, console.rawOut());
      return ExitCode.OK;
    } catch (IOException e) {
      // The usual cause is a reader such as head that has had enough, which needs no message.
      return ExitCode.FAILED;
    }
  }
}
