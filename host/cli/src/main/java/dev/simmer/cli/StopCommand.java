package dev.simmer.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "stop", description = "Stops a job, and tells its model that you did.", footer = "")
final class StopCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "JOB", description = "A job as simmer ps names it, or just its id.")
  private String name = "";

  StopCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    ServerJob found = ServerJob.find(name, console);
    if (!found.server().stop(found.job().id(), System.getProperty("user.name"))) {
      console.tell(found.name() + " has ended already.");
      return ExitCode.FAILED;
    }
    console.print("Stopping " + found.name() + ": " + Console.oneLine(found.job().label()));
    return ExitCode.OK;
  }
}
