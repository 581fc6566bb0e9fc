/** What only adapters need of the host. */
@NullMarked
package dev.simmer.host.spi;

import org.jspecify.annotations.NullMarked;
