package dev.simmer.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "config", description = "Lists each setting and where it came from.", footer = "")
final class ConfigCommand implements Runnable {
  private final Console console;

  @Mixin private final SessionOptions options = new SessionOptions();

  ConfigCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    Table table = new Table("SETTING", "VALUE", "FROM");
    options
        .settings(console)
        .forEach(setting -> table.add(setting.key(), setting.json(), setting.origin()));
    console.print(table.toString());
  }
}
