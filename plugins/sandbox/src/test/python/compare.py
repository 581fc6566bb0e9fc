"""Builds real projects in the sandbox and outside it, and expects the same results. Run by .ci/sandbox."""

import difflib
import os
import re
import shutil

from client import HOME, Simmer

PROJECTS = HOME / "projects"
COMMIT = "echo note >note && git add note && git commit -m Note && git status --short && git log --oneline -2"

# For each session's directory: its commands, each with its exit code and a text that it prints.
WORK = {
    "simmer": [
        ("mvn -B -o -Dquick -pl ai-ttl -am install -Dtest=PromptCacheTest", 0, "Failures: 0, Errors: 0"),
        ("ls ~/.m2/repository/dev/simmer", 0, "ttl"),
    ],
    "minimist": [
        ("npm ci --offline", 0, "added"),
        ("npm exec --offline tape test/*.js | tail", 0, "# ok"),
        ("npm pack --offline", 0, "minimist-1.2.8.tgz"),
        ("npm run absent", 1, "Missing script"),
    ],
    "gyp": [
        ("python3 -m venv .venv && .venv/bin/pip install --use-pep517 .", 0, "Successfully installed"),
        (". .venv/bin/activate && python -m unittest gyp.{common,input,easy_xml}_test", 0, "OK"),
    ],
    "feature": [
        (COMMIT, 0, "[feature "),
        ("echo more >>note && git stash && git switch -c other HEAD~ && git merge feature && git stash pop", 0, "Dropped"),
        ("git gc --quiet && git worktree list", 0, "[other]"),
    ],
    "simmer/docs": [(COMMIT, 0, "docs/note")],
    "simmer/vendor/gyp": [
        (COMMIT, 0, "create mode"),
        ("git commit -m Nothing", 1, "nothing to commit"),
        ("ssh -G localhost </dev/null | grep -i alive", 0, "serveraliveinterval"),
    ],
}

# Durations, times of day, and the names of temporary files and of what holds a time.
VARIES = re.compile(r"\d+([.:]\d+)? ?(m?s|min)\b|\d{4}-\d\d-\d\dT[\w:.+-]+|/tmp/pip-\S+|size=\d+ sha256=\w+")


def run_everything(sandboxed):
    shutil.rmtree(PROJECTS)
    shutil.copytree(HOME / "pristine", PROJECTS, symlinks=True)
    lines = []
    for directory, commands in WORK.items():
        simmer = Simmer(PROJECTS / directory, {"sandbox": {"enabled": sandboxed}})
        simmer.expect("False" if sandboxed else "True", "[[ -e ~/pristine ]] && echo True || echo False")
        for command, code, wanted in commands:
            text, details = simmer.call("bash", command=command)
            assert details["exit_code"] == code and wanted in text, f"{command} (sandboxed: {sandboxed}) gave: {text}"
            lines += [f"{directory}$ {command}", *VARIES.sub("…", text).splitlines()]
        simmer.close()
    return lines


assert os.geteuid() != 0
shutil.copytree(PROJECTS, HOME / "pristine", symlinks=True)
# The sandbox comes first, since it leaves the caches as they were.
inside = run_everything(sandboxed=True)
assert not (HOME / ".m2/repository/dev/simmer").exists()
outside = run_everything(sandboxed=False)
assert inside == outside, "\n".join(difflib.unified_diff(outside, inside, "outside", "inside", lineterm=""))
print(f"ok: {sum(map(len, WORK.values()))} commands print the same {len(inside)} lines in the sandbox", flush=True)
