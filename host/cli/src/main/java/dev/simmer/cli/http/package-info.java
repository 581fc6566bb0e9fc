/** The embedded server of {@code simmer mcp --http}, and its settings. */
@NullMarked
package dev.simmer.cli.http;

import org.jspecify.annotations.NullMarked;
