/** Reads and writes JSON-RPC messages, one on each line. */
@NullMarked
package dev.simmer.mcp.internal.transport;

import org.jspecify.annotations.NullMarked;
