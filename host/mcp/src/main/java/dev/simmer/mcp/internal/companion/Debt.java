package dev.simmer.mcp.internal.companion;

/** What a server owes its model. Each constant includes those before it. */
enum Debt {
  NONE,

  /** News may come, but only from jobs that may never end, such as a development server. */
  OPEN_ENDED,

  /** News is waiting, or the model waits for a running job. A hook holds the application for it. */
  HELD
}
