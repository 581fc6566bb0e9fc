/**
 * The launcher for other machines and containers. A {@code Link} keeps one {@code Connection} to a
 * remote, at whose far end {@code relay.sh} runs. Each command there has a {@code keeper.sh}, which
 * records its output in files, and here a {@code RemoteShell}.
 */
@NullMarked
package dev.simmer.terminal.internal.remote;

import org.jspecify.annotations.NullMarked;
