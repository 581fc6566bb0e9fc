package dev.simmer.fakeprovider;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An error as a provider reports it.
 *
 * @param code the provider's name for the cause, where it has one
 */
record ApiError(int status, String message, @Nullable String code, @Nullable Duration retryAfter) {
  static final ApiError OVERLOADED = new ApiError(529, "Overloaded");
  static final ApiError OUT_OF_BUDGET =
      new ApiError(
          429,
          "You have reached your API usage limits: your organization has crossed its monthly API"
              + " usage threshold.",
          "enforced_spend_limit_reached",
          null);

  ApiError(int status, String message) {
    this(status, message, null, null);
  }
}
