/** The tests that an implementation of {@link dev.simmer.host.inbox.InboxStore} inherits. */
@NullMarked
package dev.simmer.store.contract;

import org.jspecify.annotations.NullMarked;
