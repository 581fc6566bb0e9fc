package dev.simmer.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in bash and zsh.",
    footer = "%nAdd to ~/.bashrc or ~/.zshrc: eval \"$(simmer completion)\"")
final class CompletionCommand implements Runnable {
  private final Console console;

  /** Other tools need to be told the shell, so people name it. */
  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh. The script is the same.")
  Shell shell = Shell.BASH;

  enum Shell {
    BASH,
    ZSH
  }

  CompletionCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    String script = AutoComplete.bash("simmer", SimmerCommand.commandLine(console));
    // Under eval, zsh reports this alias as defined but does not expand it, which prints errors.
    console.print(script.replace("alias compopt=complete", ""));
  }
}
