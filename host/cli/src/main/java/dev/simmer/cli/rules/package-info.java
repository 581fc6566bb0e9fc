/** Holds Simmer's commands to what a coding agent lets its own shell tool do. */
@NullMarked
package dev.simmer.cli.rules;

import org.jspecify.annotations.NullMarked;
