/** Classes that are public only because a driver loads them by name. */
@NullMarked
package dev.simmer.store.internal;

import org.jspecify.annotations.NullMarked;
