/** What an application hears of a conversation that met trouble. */
@NullMarked
package dev.simmer.dialogue;

import org.jspecify.annotations.NullMarked;
