/** Counts what Simmer has done for a user. */
@NullMarked
package dev.simmer.cli.stats;

import org.jspecify.annotations.NullMarked;
