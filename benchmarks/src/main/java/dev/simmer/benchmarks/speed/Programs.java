package dev.simmer.benchmarks.speed;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The programs that the benchmarks start. */
final class Programs {
  static final String PEER = "mcp-server-commands 0.5.0";

  private static final Path ROOT = Path.of(System.getProperty("simmer.root", "."));
  static final Path INSTALLATION = ROOT.resolve("host/cli/target/simmer");

  private Programs() {}

  /** Returns {@code simmer mcp}, started by the launcher that the release archive holds. */
  static ProcessBuilder simmer() {
    return simmer(INSTALLATION.resolve("bin/simmer"));
  }

  /** Returns the launcher of another Simmer to compare with, such as the last release's. */
  static Optional<Path> otherLauncher() {
    return Optional.ofNullable(System.getenv("BENCHMARK_AGAINST")).map(Path::of);
  }

  static ProcessBuilder simmer(Path launcher) {
    return new ProcessBuilder(launcher.toString(), "mcp", "--call-limit", "300")
        .redirectError(Redirect.INHERIT);
  }

  /** Returns the peer's MCP server, having installed it under {@code target} if need be. */
  static ProcessBuilder peer() throws IOException, InterruptedException {
    Path prefix = ROOT.resolve("benchmarks/target/peer");
    Path script = prefix.resolve("node_modules/mcp-server-commands/build/index.js");
    if (!Files.exists(script)) {
      run(
          "npm",
          "install",
          "--prefix=" + Files.createDirectories(prefix),
          "--no-package-lock",
          "--no-audit",
          "--no-fund",
          "--ignore-scripts",
          PEER.replace(' ', '@'));
    }
    return new ProcessBuilder("node", script.toString()).redirectError(Redirect.DISCARD);
  }

  /** Returns a JVM with default flags but for its heap limit, as an embedder's would be. */
  static ProcessBuilder jvm(String maxHeap, Class<?> main, int... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx" + maxHeap, "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    for (int argument : arguments) {
      command.add(Integer.toString(argument));
    }
    return new ProcessBuilder(command).redirectError(Redirect.INHERIT);
  }

  /** Runs a command to its end, which must be a success. */
  static void run(String... command) throws IOException, InterruptedException {
    int code =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT)
            .start()
            .waitFor();
    if (code != 0) {
      throw new IOException(String.join(" ", command) + " exited with " + code);
    }
  }

  /** Returns the most that a process has had resident, in MB of a million bytes. Linux only. */
  static double peakResidentMb(long pid) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/" + pid + "/status"))) {
      if (line.startsWith("VmHWM:")) {
        return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
      }
    }
    throw new IOException("process " + pid + " has ended");
  }
}
