/** Lets a person at a terminal reach the servers that their coding agents have started. */
@NullMarked
package dev.simmer.cli.servers;

import org.jspecify.annotations.NullMarked;
