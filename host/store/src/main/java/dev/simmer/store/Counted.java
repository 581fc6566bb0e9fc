package dev.simmer.store;

import dev.simmer.store.Sessions.Session;
import java.util.Optional;
import java.util.function.Supplier;

/** The results of a change and of counting it in its session, once both have been committed. */
record Counted<T>(Supplier<Optional<T>> change, Supplier<Optional<Session>> session) {}
