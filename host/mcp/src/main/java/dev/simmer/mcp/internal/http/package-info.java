/** Streamable HTTP: who may call, which session serves them, and the routing between the eras. */
@NullMarked
package dev.simmer.mcp.internal.http;

import org.jspecify.annotations.NullMarked;
