/** Serves handed-off jobs as the tasks of MCP's tasks extension. */
@NullMarked
package dev.simmer.mcp.internal.tasks;

import org.jspecify.annotations.NullMarked;
