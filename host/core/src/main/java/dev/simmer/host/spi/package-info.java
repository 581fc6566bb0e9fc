/** What only adapters, stores and front ends need of the host. */
@NullMarked
package dev.simmer.host.spi;

import org.jspecify.annotations.NullMarked;
