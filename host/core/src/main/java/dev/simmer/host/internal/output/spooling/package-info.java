/**
 * Stores a stream's bytes within limits. A {@code StreamLog} keeps both ends of a stream in memory,
 * and the rest in a {@code Spool} on disk.
 */
@NullMarked
package dev.simmer.host.internal.output.spooling;

import org.jspecify.annotations.NullMarked;
