package dev.simmer.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "doctor",
    description =
        "Tries what Simmer needs and each application's setup, and says how to mend what fails.",
    footer = "")
final class DoctorCommand implements Callable<Integer> {
  private final Console console;

  @Mixin private final SessionOptions options = new SessionOptions();

  DoctorCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    return new Doctor(console, options).examineAll();
  }
}
