package dev.simmer.mcpclient;

/** Starts the plugin's threads, none of which keeps the JVM alive. */
final class Threads {
  private Threads() {}

  static Thread start(String server, String task, Runnable work) {
    Thread thread = new Thread(work, "mcp-" + server + "-" + task);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
