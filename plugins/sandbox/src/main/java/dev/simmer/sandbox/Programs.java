package dev.simmer.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Finds the programs that set up the sandbox. They run outside it, so they are never looked for on
 * the PATH, which may lead to a directory where commands can write.
 */
record Programs(List<Path> directories) {
  String bubblewrap() throws IOException {
    return find("bwrap", "bubblewrap");
  }

  String nsenter() throws IOException {
    return find("nsenter", "util-linux");
  }

  String setsid() throws IOException {
    return find("setsid", "util-linux");
  }

  String mount() throws IOException {
    return find("mount", "mount");
  }

  String env() throws IOException {
    return find("env", "coreutils");
  }

  String bash() throws IOException {
    return find("bash", "bash");
  }

  private String find(String name, String packageName) throws IOException {
    for (Path directory : directories) {
      if (Files.isExecutable(directory.resolve(name))) {
        return directory.resolve(name).toString();
      }
    }
    throw new IOException(name + " is missing. It comes in Linux's package " + packageName + ".");
  }
}
