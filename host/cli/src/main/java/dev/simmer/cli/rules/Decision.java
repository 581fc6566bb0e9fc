package dev.simmer.cli.rules;

/** What a rule says of a command. */
enum Decision {
  ALLOW,
  ASK,
  DENY
}
