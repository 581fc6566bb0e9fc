/** Serves one client, in whichever version of the protocol it speaks. */
@NullMarked
package dev.simmer.mcp.internal.protocol;

import org.jspecify.annotations.NullMarked;
