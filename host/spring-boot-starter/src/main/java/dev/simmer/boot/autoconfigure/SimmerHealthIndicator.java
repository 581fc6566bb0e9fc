package dev.simmer.boot.autoconfigure;

import dev.simmer.boot.Conversations;
import dev.simmer.boot.internal.ChatService;
import dev.simmer.host.Host;
import dev.simmer.host.HostCounts;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.store.ConversationStore;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

/** Up while the store and the conversations' tables answer, and out of service while draining. */
final class SimmerHealthIndicator extends AbstractHealthIndicator {
  private final Host host;
  private final ConversationStore store;
  private final Conversations conversations;

  SimmerHealthIndicator(Host host, ConversationStore store, Conversations conversations) {
    super("Simmer's database does not answer");
    this.host = host;
    this.store = store;
    this.conversations = conversations;
  }

  @Override
  protected void doHealthCheck(Health.Builder health) {
    HostCounts counts = host.counts();
    health
        .withDetail("sessions", counts.sessions())
        .withDetail("runningJobs", counts.runningJobs())
        .withDetail("backgroundJobs", counts.backgroundJobs())
        .withDetail("pendingApprovals", counts.pendingApprovals());
    // No session has this id. The point is that the tables are read.
    var unused = store.find("health-check");
    var unusedToo = host.jobs().get(new JobRef("health-check", "none"));
    boolean draining = conversations instanceof ChatService service && service.isDraining();
    health.status(draining ? Status.OUT_OF_SERVICE : Status.UP);
  }
}
