/**
 * Keeps a conversation with a model alive, whatever its provider answers. An application meets only
 * {@link dev.simmer.dialogue.Notice} and {@link dev.simmer.dialogue.RequestRefusedException}. The
 * rest is for a framework's adapter, which translates between its own types and {@link
 * dev.simmer.dialogue.Dialogue}'s.
 */
@NullMarked
package dev.simmer.dialogue.spi;

import org.jspecify.annotations.NullMarked;
