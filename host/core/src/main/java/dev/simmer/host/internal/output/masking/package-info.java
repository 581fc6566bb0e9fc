/** Replaces secrets by a mask, in text and in streams of bytes. */
@NullMarked
package dev.simmer.host.internal.output.masking;

import org.jspecify.annotations.NullMarked;
