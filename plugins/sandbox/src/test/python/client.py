"""Drives `simmer mcp` for the checks of .ci/sandbox, in the home directory that it has laid out."""

import json
import subprocess
import time
from pathlib import Path

HOME = Path.cwd()
LAUNCHER = HOME / "simmer/bin/simmer"


class Simmer:
    """One run of `simmer mcp`, with these settings and options."""

    def __init__(self, directory, settings, *options):
        self.directory = directory
        self.options = options
        (HOME / "settings.json").write_text(json.dumps(settings))
        self.start()

    def start(self):
        self.server = subprocess.Popen(
            [LAUNCHER, "mcp", *self.options, "--call-limit=300", f"--config={HOME}/settings.json"],
            cwd=self.directory, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "ci", "version": "1"})
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.server.stdin, flush=True)

    def ask(self, method, **params):
        self.send(id=time.monotonic_ns(), method=method, params=params)
        return next(reply for reply in map(json.loads, self.server.stdout) if "id" in reply)["result"]

    def call(self, tool, **arguments):
        """Returns the result's text and its details."""
        result = self.ask("tools/call", name=tool, arguments=arguments)
        return "\n".join(block["text"] for block in result["content"]), result.get("_meta", {}).get("dev.simmer/details")

    def expect(self, wanted, command, **options):
        text, details = self.call("bash", command=command, **options)
        assert wanted in text, f"{command} gave: {text}"
        return details

    def type(self, job, *wanted, **keys):
        seen = self.call("bash_input", bash_id=job["bash_id"], **keys)[0]
        for _ in patiently(lambda: f"wanted {wanted}, and saw: {seen}"):
            if all(text in seen for text in wanted):
                return
            seen += self.call("bash_output", bash_id=job["bash_id"])[0]

    def crash_and_restart(self):
        self.server.kill()
        self.server.wait()
        self.start()

    def close(self):
        self.server.stdin.close()
        assert self.server.wait() == 0


def patiently(complaint):
    for _ in range(600):
        yield
        time.sleep(0.1)
    raise AssertionError(complaint())
