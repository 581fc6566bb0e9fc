package dev.simmer.cli.rules;

/**
 * Why a call may not simply run.
 *
 * @param reason a whole sentence, for the model or for the person who is asked
 */
record Objection(Decision decision, String reason) {
  /** Returns the objection to a call that something restricts in a way that Simmer cannot apply. */
  static Objection cannotApply(String what) {
    return new Objection(Decision.ASK, "Simmer cannot apply " + what + ".");
  }

  /** Returns the objection of a rule that denies {@code subject}, or asks before it. */
  static Objection ofRule(Decision decision, String subject, String rule) {
    String verb = decision == Decision.DENY ? "is forbidden by" : "needs approval under";
    return new Objection(decision, "%s %s the rule `%s`.".formatted(subject, verb, rule));
  }
}
