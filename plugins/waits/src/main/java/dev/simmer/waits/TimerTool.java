package dev.simmer.waits;

import static java.util.Objects.requireNonNull;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code timer} tool. */
final class TimerTool {
  private static final String NAME = "timer";

  private static final Duration LONGEST = Duration.ofDays(366);

  record Arguments(
      @Param("How long to wait") @Nullable Double seconds,
      @Param("Or a time with its offset, as in 2027-03-01T09:00+01:00") @Nullable String until,
      @Param("What the timer is for") @Nullable String note) {
    Arguments {
      if ((seconds == null) == (until == null)) {
        throw new ToolException("Give either seconds or until.");
      }
    }

    /** Returns how long the wait is, if it starts now. */
    Duration length() {
      Duration length =
          seconds != null
              ? Duration.ofMillis(Math.round(seconds * 1000))
              : Duration.between(Instant.now(), time());
      if (length.isNegative()) {
        throw new ToolException(
            seconds != null
                ? "seconds must be 0 or more."
                : "That time has passed. It is now "
                    + Instant.now().truncatedTo(ChronoUnit.SECONDS)
                    + ".");
      } else if (length.compareTo(LONGEST) > 0) {
        throw new ToolException("A timer can wait " + LONGEST.toDays() + " days at most.");
      }
      return length;
    }

    Instant time() {
      try {
        return OffsetDateTime.parse(requireNonNull(until).strip().replaceFirst(" ", "T"))
            .toInstant();
      } catch (DateTimeParseException e) {
        throw new ToolException(
            "until must be a date and time with its offset from UTC, as in 2027-03-01T09:00+01:00 or 2027-03-01T08:00Z.",
            e);
      }
    }
  }

  private TimerTool() {}

  static void addTo(Registry registry) {
    registry.addTool(
        ToolSpec.builder(NAME, "Waits for some seconds, or until a time.", Arguments.class)
            .timing(arguments -> Timing.standard().expecting(arguments.length()))
            .traits(ToolSpec.Trait.READ_ONLY, ToolSpec.Trait.CLOSED_WORLD)
            .build(),
        TimerTool::start);
    registry.addResumer(NAME, TimerTool::ring);
  }

  private static ToolResult start(Arguments arguments, Job job) {

    String when =
        arguments.until() != null
            ? "until " + arguments.time()
            : arguments.length().toSeconds() + " s";
    job.describe(arguments.note() == null ? when : when + ": " + arguments.note());

    return arguments.until() != null
        ? job.parkUntil(arguments.time())
        : job.parkFor(arguments.length());
  }

  private static ToolResult ring(Map<String, String> saved, Job job) {
    return ToolResult.of(job.isStopping() ? "" : "The time has come.");
  }
}
