package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobRequest.Kind;
import java.util.UUID;

/** Makes the requests that any host can put to a job. Rival requests share a key. */
public final class Requests {
  private static final String ANSWER = "answer";

  private Requests() {}

  public static JobRequest approve(String person) {
    return of(ANSWER, Kind.APPROVE, person, "");
  }

  /** {@code person} is empty if nobody answered. */
  public static JobRequest refuse(String person, String reason) {
    return of(ANSWER, Kind.REFUSE, person, reason);
  }

  /** {@code person} is empty if the model asks. */
  public static JobRequest stop(String person) {
    return of("stop", Kind.STOP, person, "");
  }

  public static JobRequest handOff(String person) {
    return of("hand-off", Kind.HAND_OFF, person, "");
  }

  public static JobRequest complete(String body) {
    return of("completion", Kind.COMPLETE, "", body);
  }

  static JobRequest input(String text) {
    return of(UUID.randomUUID().toString(), Kind.INPUT, "", text);
  }

  static JobRequest resize(int columns, int rows) {
    return of(UUID.randomUUID().toString(), Kind.RESIZE, "", columns + " " + rows);
  }

  public static boolean isAnswer(JobRequest request) {
    return request.key().equals(ANSWER);
  }

  /** Puts a request in the store, and returns whether it came before its rivals. */
  public static boolean isFirst(InboxStore store, JobRef job, JobRequest request) {
    return store.request(job, request).filter(first -> first.id().equals(request.id())).isPresent();
  }

  private static JobRequest of(String key, Kind kind, String by, String text) {
    return new JobRequest(key, UUID.randomUUID().toString(), kind, by, text);
  }
}
