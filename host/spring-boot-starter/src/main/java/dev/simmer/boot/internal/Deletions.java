package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import dev.simmer.host.JobView;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.store.ConversationStore.Conversation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Deletes conversations. Any instance marks the row, and the holder carries the deletion out. So
 * its writes are fenced as any holder's are, and the next holder finishes what a dead one began.
 */
record Deletions(Service service, LocalChats chats) {
  /** Long enough for a frozen holder to be displaced. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A job that has not ended by then is on a frozen host, whose writes the store will refuse. */
  private static final Duration UNTIL_JOBS_END = Duration.ofSeconds(15);

  /** The backlog brings the rest, at a pace that the instances share. */
  private static final int OPENED_AT_ONCE = 16;

  /** Deletes a marked conversation that runs no turn, and closes its session. */
  static void carryOut(Service service, HeldSession held) {
    String sessionId = held.session().id();
    stopJobs(service, sessionId, held.key().user());
    // A holder that was displaced meanwhile must leave a new conversation of the same id alone.
    if (service.jobs().erase(sessionId, held.session().epoch())) {
      if (!(service.parts().memory() instanceof JdbcChatMemory)) {
        service.parts().memory().clear(sessionId);
      }
      held.session().close();
      held.writer().delete();
    }
  }

  void delete(List<ChatKey> keys) {
    service.checkServing();
    keys.forEach(key -> service.store().askForDeletion(key.sessionId()));
    keys.stream().limit(OPENED_AT_ONCE).filter(this::isMarked).forEach(chats::openSoon);
    for (ChatKey key : keys) {
      checkState(
          Service.await(() -> !isMarked(key), PATIENCE),
          "The conversation is not deleted yet. It will be once an instance can open it.");
    }
  }

  void erase(String user) {
    for (List<ChatKey> keys = allOf(user); !keys.isEmpty(); keys = allOf(user)) {
      delete(keys);
    }
    // The user may have jobs in sessions that are no conversations, such as an MCP client's.
    JobQuery anyJob = JobQuery.latest(1).ofUser(user);
    for (List<JobRecord> left = service.jobs().find(anyJob);
        !left.isEmpty();
        left = service.jobs().find(anyJob)) {
      String sessionId = left.get(0).ref().sessionId();
      stopJobs(service, sessionId, user);
      var unused = service.jobs().erase(sessionId, Long.MAX_VALUE);
    }
    service.parts().customizers().forEach(customizer -> customizer.erase(user));
    service.store().forget(user, service.jobs());
  }

  /** Marks the conversations that have been left alone for this long and wait for nothing. */
  void expire(Duration retention) {
    Instant cutoff = service.clock().instant().minus(retention);
    List<Conversation> page = service.store().inactiveSince(cutoff, null);
    while (!page.isEmpty() && !service.draining().get()) {
      page.stream()
          .filter(this::waitsForNothing)
          .forEach(service.store()::askForDeletionIfUnchanged);
      page = service.store().inactiveSince(cutoff, Iterables.getLast(page));
    }
  }

  private boolean waitsForNothing(Conversation row) {
    String sessionId = row.sessionId();
    // In this order, because a job's ending leaves an event, and that begins a turn.
    return service.jobs().find(JobQuery.latest(1).inSession(sessionId).unended()).isEmpty()
        && service.jobs().pending(sessionId, 1).stream().allMatch(PendingEvent::isSetAside)
        && service.store().turns(sessionId).status().unended().isEmpty();
  }

  private boolean isMarked(ChatKey key) {
    return service.store().turns(key.sessionId()).status().deleting();
  }

  private List<ChatKey> allOf(String user) {
    return Stream.concat(
            service.store().list(user).stream(), service.store().beingDeleted(user).stream())
        .map(ChatKey::of)
        .toList();
  }

  private static void stopJobs(Service service, String sessionId, String user) {
    JobQuery all = JobQuery.latest(Integer.MAX_VALUE).inSession(sessionId);
    // A job that has ended may have left processes running.
    service.host().jobs(sessionId).stream()
        .filter(job -> job.state() == JobState.ENDED)
        .forEach(job -> job.stop(user));
    var unused =
        Service.await(
            () -> {
              List<JobView> unended = service.host().jobs().find(all.unended());
              unended.forEach(job -> job.stop(user));
              return unended.isEmpty();
            },
            UNTIL_JOBS_END);
  }
}
