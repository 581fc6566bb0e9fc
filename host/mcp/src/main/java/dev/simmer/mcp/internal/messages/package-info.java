/** Turns the parts of MCP messages into calls, and results and approvals into such parts. */
@NullMarked
package dev.simmer.mcp.internal.messages;

import org.jspecify.annotations.NullMarked;
