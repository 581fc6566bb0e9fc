/** Wires up a session, and takes it through its life on one host. */
@NullMarked
package dev.simmer.host.internal.session;

import org.jspecify.annotations.NullMarked;
