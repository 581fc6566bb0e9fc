import { execFile } from "node:child_process";
import { ExtensionRunner } from "@earendil-works/pi-coding-agent";

// Returns the name of the argument that holds a command for Simmer, or what is typed into one.
const commandArgument = ({ toolName, input }) =>
  toolName.startsWith("mcp__simmer__")
    ? Object.keys(input).find((name) => /^(command|input|data)$/i.test(name))
    : undefined;

// The rules of pi are other extensions that watch calls of `bash`. It has no API for consulting
// them, so each of Simmer's commands is first announced to them as such a call.
const runner = ExtensionRunner.prototype;
runner.emitWithoutSimmer ??= runner.emitToolCall;
if (!runner.emitWithoutSimmer) throw new Error("Simmer cannot apply the rules of this version of pi.");
runner.emitToolCall = async function (event) {
  const name = commandArgument(event);
  if (name) {
    const input = { command: String(event.input[name]) };
    const verdict = await this.emitWithoutSimmer({ ...event, toolName: "bash", input });
    if (verdict?.block) return verdict;
    if (name === "command") event.input.command = input.command;
  }
  return this.emitWithoutSimmer(event);
};

export default function (pi) {
  const closing = new AbortController();
  pi.on("session_shutdown", () => closing.abort());
  pi.registerMcpServer("simmer", { command: setup.command, args: setup.args, exposure: "direct" });

  pi.on("tool_call", async (event, context) => {
    const name = commandArgument(event);
    if (!name) return undefined;
    if (!pi.getActiveTools().includes("bash")) {
      return { block: true, reason: "The bash tool is turned off, so Simmer runs no command either." };
    }
    const bash = pi.getAllTools().find((tool) => tool.name === "bash");
    if (bash.sourceInfo.source === "builtin") return undefined;
    const reason = "An extension has replaced the bash tool, and Simmer cannot apply its limits.";
    const approved = context.hasUI && (await context.ui.confirm(reason, `Run it? ${event.input[name]}`));
    return approved ? undefined : { block: true, reason };
  });

  const wake = (options) =>
    new Promise((done) =>
      execFile(setup.command, ["await", ...options], { signal: closing.signal }, (exit, _, news) => {
        if (exit?.code === 2) {
          const message = { customType: "simmer", content: news, display: true };
          pi.sendMessage(message, { triggerTurn: true, deliverAs: "followUp" });
        }
        done();
      }),
    );

  pi.on("agent_end", async (_, context) => {
    if (context.hasUI) {
      wake(["--all"]);
    } else {
      // Without a user, pi exits as soon as this returns.
      await wake([]);
    }
  });
}
