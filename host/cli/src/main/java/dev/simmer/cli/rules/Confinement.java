package dev.simmer.cli.rules;

import java.nio.file.Path;
import java.util.List;

/**
 * The bounds of an application's sandbox, in the terms of Simmer's.
 *
 * @param settingsFolder where the project's settings for the application are
 */
record Confinement(
    Path settingsFolder,
    List<Path> writable,
    List<Path> readOnly,
    List<Path> hidden,
    List<String> hiddenVariables,
    boolean network) {}
