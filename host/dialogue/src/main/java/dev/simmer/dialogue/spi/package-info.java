/**
 * What a framework's adapter needs. It translates between its own types and {@link
 * dev.simmer.dialogue.spi.Dialogue}'s.
 */
@NullMarked
package dev.simmer.dialogue.spi;

import org.jspecify.annotations.NullMarked;
