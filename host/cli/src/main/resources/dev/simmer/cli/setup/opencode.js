import { execFile, execFileSync } from "node:child_process";

const COMMAND_TOOLS = ["simmer_bash", "simmer_bash_input", "simmer_process"];

// The server cannot tell which session calls it, so it applies the rules of all that are at work.
const callers = new Map();

const denies = (permission, tool) =>
  Object.entries(permission).findLast(([name]) =>
    name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : name === tool,
  )?.[1] === "deny";

export const Simmer = async ({ client, directory, worktree }) => {
  // A wake keeps the agent and the model that the user chose for the session.
  const choices = new Map();
  const starters = new Map();
  let lastCaller;

  // A subagent's session is over by the time that its job ends, so its parent is woken.
  const rootOf = async (id) => {
    const parent = (await client.session.get({ path: { id } })).data?.parentID;
    return parent ? rootOf(parent) : id;
  };

  const wake = async (exit, _, news) => {
    if (exit?.code !== 2) return;
    const jobs = [...news.matchAll(/<[\w-]+ [^>]*\bjob="([^"]+)"/g)].map((match) => match[1]);
    const sessions = jobs.length ? jobs.map((job) => starters.get(job) ?? lastCaller) : [lastCaller];
    for (const id of new Set(await Promise.all(sessions.map(rootOf)))) {
      const body = { ...choices.get(id), parts: [{ type: "text", text: news }] };
      await client.session.promptAsync({ path: { id }, body });
    }
  };

  return {
    config: async (config) => {
      // `opencode run` exits when the turn ends, so its model must not be promised a wake.
      const oneShot = process.argv.includes("run");
      const args = setup.args.filter((arg) => !(oneShot && arg === "--companion"));
      const server = { type: "local", command: [setup.command, ...args] };
      config.mcp = { ...config.mcp, simmer: { ...config.mcp?.simmer, ...server } };
      // opencode approves every tool unless a rule says otherwise. Later rules win, so the user's do.
      if (!setup.trust && typeof config.permission !== "string") {
        config.permission = { "simmer_*": "ask", ...config.permission };
      }
      // The server cannot ask, so opencode has to wherever it would ask about every command.
      for (const { permission } of [config, ...Object.values(config.agent ?? {})]) {
        if ((permission?.bash?.["*"] ?? permission?.bash) !== "ask") continue;
        for (const tool of COMMAND_TOOLS.filter((tool) => !denies(permission, tool))) {
          delete permission[tool];
          permission[tool] = "ask";
        }
      }
    },
    "chat.message": async ({ sessionID, agent, model }, { message }) => {
      choices.set(sessionID, { agent: agent ?? message.agent, model });
    },
    "tool.execute.before": async ({ tool, sessionID }) => {
      if (!tool.startsWith("simmer_")) return;
      const agents = (await client.app.agents()).data;
      const agent = agents.find(({ name }) => name === choices.get(sessionID)?.agent);
      if (!agent) throw new Error("Simmer cannot tell which agent's permissions apply.");
      const session = (await client.session.get({ path: { id: sessionID } })).data;
      const rules = [...agent.permission, ...(session.permission ?? [])];
      callers.set(sessionID, { project: worktree === "/" ? directory : worktree, rules });
      const input = JSON.stringify([...callers.values()]);
      execFileSync(setup.command, ["await", "--before-call"], { input });
    },
    "tool.execute.after": async ({ tool, sessionID }, result) => {
      if (!tool.startsWith("simmer_")) return;
      lastCaller = sessionID;
      // Sessions share the server. A job belongs to the one whose result names it first.
      for (const job of JSON.stringify(result).match(/\b[\w-]+_\d+\b/g) ?? []) {
        if (!starters.has(job) && job.startsWith(tool.slice("simmer_".length))) starters.set(job, sessionID);
      }
    },
    event: async ({ event }) => {
      if (event.type !== "session.idle") return;
      callers.delete(event.properties.sessionID);
      if (lastCaller) execFile(setup.command, ["await", "--all"], wake).unref();
    },
  };
};
