/** Measures parked jobs, beside DBOS and Temporal. */
@NullMarked
package dev.simmer.benchmarks.parked;

import org.jspecify.annotations.NullMarked;
