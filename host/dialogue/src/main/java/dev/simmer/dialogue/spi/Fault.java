package dev.simmer.dialogue.spi;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.primitives.Doubles;
import dev.simmer.dialogue.spi.Client.Failure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A request that failed at the provider or on the way there, and what that means. */
final class Fault extends Exception {
  private static final long serialVersionUID = 1L;

  enum Kind {
    /** It is likely to pass by itself. */
    OUTAGE,
    /** The key, the balance or the model's name is wrong, which only a person can put right. */
    ACCOUNT,
    TOO_LONG,
    /** The request has too many bytes, whatever its tokens. */
    TOO_BULKY,
    REASONING,
    IMAGE,
    TOOL,
    /** The provider objects to some message. */
    MESSAGES,
    OTHER
  }

  private static final int NO_RESPONSE = 0;
  private static final int LONGEST_QUOTE = 300;
  private static final Pattern SPENT =
      words("insufficient_quota|credit balance|billing|spend(ing)?[ _]limit|usage limits?");
  private static final Pattern TOO_LONG =
      words(
          "(prompt|input) is too long|context[ _](length|window|limit)|tokens exceed"
              + "|input token count|string_above_max_length|request too large for");
  private static final Pattern WINDOW =
      words("(?:> ?|context length is |limit of |tokens allowed \\()(\\d{4,9})\\b");
  private static final Pattern TOOL =
      words("\\btools[.\\[](\\d{1,4})|schema for function '([^']+)'");
  private static final Pattern REASONING =
      words("signature|encrypted.content|thinking.{0,30}block|`thinking`|type 'reasoning'|'rs_");
  private static final Pattern IMAGE = words("image|media.type|\\bpdf\\b");
  private static final Pattern MESSAGES =
      words("\\bmessages\\b|\\binput\\[|tool_(use|call|result)");

  private final int status;
  private final String body;
  private final String retryAfter;

  private Fault(Failure failure, RuntimeException thrown) {
    super(thrown);
    status = failure.status();
    body = failure.message();
    retryAfter = failure.retryAfter();
  }

  /** Returns what {@code thrown} means, or throws it again if the provider has no part in it. */
  static Fault of(RuntimeException thrown, Client<?> client) {
    List<Throwable> causes = Throwables.getCausalChain(thrown);
    if (Thread.currentThread().isInterrupted()
        || causes.stream().anyMatch(InterruptedException.class::isInstance)) {
      throw thrown;
    }
    return causes.stream()
        .flatMap(cause -> client.failureOf(cause).stream())
        .findFirst()
        .or(
            () ->
                causes.stream()
                    .filter(e -> e instanceof IOException || e instanceof TimeoutException)
                    .findFirst()
                    // The message of a parser's exception would quote the reply.
                    .map(e -> new Failure(NO_RESPONSE, e.getClass().getSimpleName(), "")))
        .map(failure -> new Fault(failure, thrown))
        .orElseThrow(() -> thrown);
  }

  Kind kind() {
    // A rate limit's text may advise a look at the billing page, and yet it passes.
    boolean isSpent = says(SPENT) && !body.contains("rate_limit_exceeded");
    if (isSpent || (status >= 401 && status <= 404)) {
      return Kind.ACCOUNT;
    }
    if (says(TOO_LONG)) {
      return Kind.TOO_LONG;
    }
    if (status == 413) {
      return Kind.TOO_BULKY;
    }
    if (status < 400 || status >= 500 || status == 408 || status == 409 || status == 429) {
      return Kind.OUTAGE;
    }
    if (says(REASONING)) {
      return Kind.REASONING;
    }
    if (says(TOOL)) {
      return Kind.TOOL;
    }
    if (says(IMAGE)) {
      return Kind.IMAGE;
    }
    return says(MESSAGES) ? Kind.MESSAGES : Kind.OTHER;
  }

  /** Returns the context window, if the provider named it. */
  Optional<Long> window() {
    return WINDOW.matcher(body).results().findFirst().map(match -> Long.valueOf(match.group(1)));
  }

  /** Returns the one of the offered tools that the provider objects to. */
  Optional<String> toolAmong(List<String> offered) {
    Matcher named = TOOL.matcher(body);
    if (!named.find()) {
      return Optional.empty();
    }
    return named.group(1) == null
        ? Optional.of(named.group(2)).filter(offered::contains)
        : offered.stream().skip(Integer.parseInt(named.group(1))).findFirst();
  }

  /**
   * Returns how long the provider asked to be left alone, which it says in seconds or as a date.
   */
  Duration retryAfter(Instant now) {
    Double seconds = Doubles.tryParse(retryAfter.strip());
    try {
      return seconds != null
          ? Duration.ofMillis((long) (seconds * 1000))
          : Duration.between(now, RFC_1123_DATE_TIME.parse(retryAfter.strip(), Instant::from));
    } catch (DateTimeParseException none) {
      return Duration.ZERO;
    }
  }

  /** Returns a few words that cannot quote the conversation. */
  String brief() {
    if (status == NO_RESPONSE) {
      return body;
    }
    return status < 400 ? "an error in the stream" : "status " + status;
  }

  /** Returns the start of the provider's own words, which an operator needs. */
  @Override
  public String getMessage() {
    return Ascii.truncate(body, LONGEST_QUOTE, "…");
  }

  Throwable thrown() {
    return requireNonNull(getCause());
  }

  private boolean says(Pattern words) {
    return words.matcher(body).find();
  }

  private static Pattern words(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
