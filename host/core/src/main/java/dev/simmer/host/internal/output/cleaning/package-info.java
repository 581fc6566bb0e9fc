/**
 * Turns what a program wrote to a terminal into lines. Nothing is dropped unless it was redrawn, or
 * the text says so.
 *
 * <ol>
 *   <li>{@code Cleaner} decodes UTF-8.
 *   <li>{@code BinaryRuns} replaces binary data by a note.
 *   <li>{@code EscapeParser} takes out escape codes, and applies them to {@code Screen} and {@code
 *       Rows}, which give the lines in their final state.
 * </ol>
 *
 * <p>Each cleaned character carries its <em>origin</em>: the offset of the byte that it came from.
 */
@NullMarked
package dev.simmer.host.internal.output.cleaning;

import org.jspecify.annotations.NullMarked;
