/**
 * A job's output, from the bytes that a tool writes to the text that a model reads.
 *
 * <p>Writing is cheap, because {@code JobLog} only passes the bytes through {@code masking} to
 * {@code spooling}. All interpretation happens on reading, and only for the part that is shown:
 * {@code cleaning} gives lines, {@code Sample} keeps the first and the last of them, and {@code
 * Passage} and {@code Excerpts} cut those to the size of a result.
 */
@NullMarked
package dev.simmer.host.internal.output;

import org.jspecify.annotations.NullMarked;
