package dev.simmer.cli.rules;

import dev.simmer.sdk.ToolCall;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What one application lets its own shell tool do. Each method reads the application's files again,
 * so a rule holds from the moment that it is saved.
 */
interface ShellRules {
  /** Returns the application's name, for messages. */
  String application();

  /** Returns whether the application shows its user the questions of an MCP server. */
  boolean showsQuestions();

  /** Returns what speaks against a call that runs or types a command. */
  List<Objection> objections(ToolCall call) throws IOException;

  /** Returns the bounds for Simmer's sandbox, if the application has its own turned on. */
  default Optional<Confinement> confinement() throws IOException {
    return Optional.empty();
  }
}
