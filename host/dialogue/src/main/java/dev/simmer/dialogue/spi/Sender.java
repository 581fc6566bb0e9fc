package dev.simmer.dialogue.spi;

import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.spi.Client.Purpose;
import dev.simmer.dialogue.spi.Client.Request;
import dev.simmer.dialogue.spi.Client.Response;
import dev.simmer.host.ModelRequest;
import dev.simmer.host.Refresher;
import dev.simmer.host.TryLaterException;
import dev.simmer.host.Usage;
import dev.simmer.host.time.HostClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;

/** Sends the requests of one exchange, reports each to the session, and waits out an outage. */
final class Sender<M> {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);

  /** After pauses of this length in all, a user is told. A wake is tried again without end. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Silence takes minutes to notice, so the tries are limited too. */
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(15);

  private final Dialogue dialogue;
  private final Client<M> client;
  private final HostClock clock;
  private final Duration start;
  private Duration nextPause = FIRST_PAUSE;
  private Duration paused = Duration.ZERO;

  Sender(Dialogue dialogue, Client<M> client) {
    this.dialogue = dialogue;
    this.client = client;
    clock = dialogue.session.control().clock();
    start = clock.now();
  }

  List<String> offeredTools() {
    return client.tools().stream().filter(name -> !dialogue.refusedTools.contains(name)).toList();
  }

  Response<M> send(Purpose purpose, List<Entry<M>> entries) throws Fault {
    List<String> tools = offeredTools();
    ModelRequest reported = dialogue.session.requestStarted();
    try {
      client.cachingAdvice().ifPresent(reported::cachingAdvice);
      Response<M> response = client.send(new Request<>(purpose, entries, tools));
      LongPredicate mayRefresh = dialogue.mayRefresh;
      if (mayRefresh != null && purpose == Purpose.ANSWER) {
        long tokens = Exchange.total(response.usage());
        dialogue.session.keepWarm(
            new Repetition<>(
                client,
                new Request<>(Purpose.REFRESH, entries, tools),
                () -> mayRefresh.test(tokens)));
      }
      reported.finished(response.usage());
      return response;
    } catch (RuntimeException e) {
      throw Fault.of(e, client);
    } finally {
      reported.failed();
    }
  }

  /**
   * Waits until the request may be sent again.
   *
   * @return false if the fault lies in the request, so that waiting cannot help
   * @throws TryLaterException if it lies elsewhere, and will not pass soon
   */
  boolean waitOut(Fault fault) {
    if (fault.kind() == Fault.Kind.ACCOUNT) {
      throw new TryLaterException(
          "The provider refuses this account or model: " + fault.getMessage(), fault.thrown());
    }
    if (fault.kind() != Fault.Kind.OUTAGE) {
      return false;
    }
    Duration pause = pauseAfter(fault);
    paused = paused.plus(pause);
    if (paused.compareTo(PATIENCE) > 0 || clock.now().minus(start).compareTo(LONGEST_OUTAGE) > 0) {
      throw new TryLaterException(
          "The provider is not answering (%s).".formatted(fault.brief()), fault.thrown());
    }
    dialogue.announce(
        new Notice(
            Notice.Kind.RETRYING,
            "The provider did not answer (%s). It is asked again in %d s."
                .formatted(fault.brief(), pause.plusMillis(500).toSeconds())));
    try {
      clock.await(new CompletableFuture<>(), pause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the request was interrupted");
    }
    return true;
  }

  private Duration pauseAfter(Fault fault) {
    // The spread keeps the conversations that one outage stopped from all coming back at once.
    Duration own =
        nextPause.multipliedBy(ThreadLocalRandom.current().nextInt(75, 101)).dividedBy(100);
    Duration doubled = nextPause.multipliedBy(2);
    nextPause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
    Duration asked = fault.retryAfter(clock.instant());
    return asked.compareTo(own) > 0 ? asked : own;
  }

  private record Repetition<M>(Client<M> client, Request<M> request, BooleanSupplier allowed)
      implements Refresher {
    @Override
    public boolean isAllowed() {
      return allowed.getAsBoolean();
    }

    @Override
    public Usage refresh() {
      return client.send(request).usage();
    }

    @Override
    public int maxOutputTokens() {
      return client.provider().refreshOutputTokens();
    }
  }
}
