package dev.simmer.host.internal.job;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.internal.delivery.StoreQueue;
import java.util.Map;

/**
 * A session's way to its store.
 *
 * @param durable false if the store lasts only as long as the session
 * @param ownRows the rows that this host writes for the session, by job id
 */
public record StoreLink(
    String sessionId,
    InboxStore store,
    boolean durable,
    String hostName,
    boolean keepsLogs,
    StoreQueue queue,
    FinalWrites finalWrites,
    Map<String, JobRow> ownRows) {}
