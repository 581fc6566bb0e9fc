/** Lets {@code simmer await} fetch events for a model that has ended its turn. */
@NullMarked
package dev.simmer.mcp.internal.companion;

import org.jspecify.annotations.NullMarked;
