package dev.simmer.host.internal.session;

import static com.google.common.base.Preconditions.checkArgument;

import dev.simmer.host.internal.job.Question;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** The options for a session's calls that a front end may learn only after it has opened it. */
public final class CallOptions {
  public volatile Path directory;
  public volatile Optional<Duration> callLimit;
  public volatile Optional<Consumer<Question>> asker;

  CallOptions(SessionOptions initial) {
    directory = initial.directory();
    callLimit = initial.callLimit();
    asker = initial.asker();
  }

  public static Duration checkedLimit(Duration limit) {
    checkArgument(limit.compareTo(Duration.ZERO) > 0, "the call limit must be positive");
    return limit;
  }
}
