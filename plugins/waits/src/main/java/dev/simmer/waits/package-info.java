/** Tools that wait for a time or for a URL. */
@NullMarked
package dev.simmer.waits;

import org.jspecify.annotations.NullMarked;
