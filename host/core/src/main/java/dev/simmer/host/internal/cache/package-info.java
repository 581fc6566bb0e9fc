/** A session's prompt cache: its lifetime and prices, what it costs, and keeping it warm. */
@NullMarked
package dev.simmer.host.internal.cache;

import org.jspecify.annotations.NullMarked;
