package dev.simmer.dialogue.spi;

import java.util.Locale;

/** Why a reply ended, as far as that changes what is done with it. */
enum Stop {
  WHOLE,
  /** It reached the output limit. */
  CUT,
  /** It filled the context window. */
  FULL,
  REFUSED,
  /** The provider will go on with the reply when it is sent back. */
  PAUSED;

  static Stop of(String reason) {
    return switch (reason.toLowerCase(Locale.ROOT)) {
      case "max_tokens", "max_output_tokens", "length", "incomplete" -> CUT;
      case "model_context_window_exceeded" -> FULL;
      case "refusal", "content_filter", "content_filtered", "safety" -> REFUSED;
      case "pause_turn", "compaction" -> PAUSED;
      default -> WHOLE;
    };
  }
}
