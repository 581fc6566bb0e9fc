/** Reads the applications' files, for both their setup and their rules. */
@NullMarked
package dev.simmer.cli.internal;

import org.jspecify.annotations.NullMarked;
