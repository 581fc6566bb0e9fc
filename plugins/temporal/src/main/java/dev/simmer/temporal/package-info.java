/** Temporal workflows as tools. */
@NullMarked
package dev.simmer.temporal;

import org.jspecify.annotations.NullMarked;
