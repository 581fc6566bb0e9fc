package dev.simmer.host.internal.session;

import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.toolbox.Attributes;
import dev.simmer.host.internal.toolbox.SessionScope;
import dev.simmer.ttl.Model;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a session's builder collects. */
public record SessionOptions(
    String id,
    Path directory,
    @Nullable Model model,
    Map<String, String> providerEnvironment,
    Optional<Duration> callLimit,
    boolean inheritBudget,
    Attributes attributes,
    SessionScope scope,
    Optional<Consumer<Question>> asker,
    Consumer<String> onDisplaced) {}
