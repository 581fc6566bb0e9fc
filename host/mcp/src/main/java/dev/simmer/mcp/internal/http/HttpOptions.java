package dev.simmer.mcp.internal.http;

import dev.simmer.host.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * How an endpoint serves each user.
 *
 * @param customizer adjusts each session of the user whose name it is given
 * @param callLimit empty if the limit is to suit the client
 * @param sessions how many sessions a user may have
 * @param calls how many calls and subscriptions a user may have open
 */
public record HttpOptions(
    BiConsumer<String, Session.Builder> customizer,
    Optional<Duration> callLimit,
    Origins origins,
    int sessions,
    int calls,
    int requestsPerSecond) {}
