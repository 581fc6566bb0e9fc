"""Uses terminals, servers and restarts in the sandbox. Run by .ci/sandbox."""

import os
import re
import socket
import subprocess

from client import HOME, LAUNCHER, Simmer, patiently

ALICE = HOME / "users/alice"
SETTINGS = {"sandbox": {"enabled": True}, "terminal": {"surviveSeconds": 120}}


def processes_naming(word):
    """Lists those of the machine's processes whose command line holds the word."""
    return subprocess.run(["pgrep", "-af", word], capture_output=True, text=True).stdout


def await_none_naming(word):
    for _ in patiently(lambda: f"still running: {processes_naming(word)}"):
        if not processes_naming(word):
            return


def a_repl_works(simmer):
    repl = simmer.expect(">>>", "python3 -q")
    simmer.type(repl, "1024", input="import time; print(2 ** 10); time.sleep(600)")
    simmer.type(repl, "KeyboardInterrupt", keys=["ctrl+c"])
    simmer.type(repl, "code 5", input="exit(5)")


def a_prompt_works(simmer):
    prompt = simmer.expect("Password:", "read -rsp 'Password: ' word </dev/tty; echo got ${#word}")
    assert prompt["waiting_for_input"]
    simmer.type(prompt, "got 6", input="sesame")


def a_prompt_of_nodes_works(simmer):
    asks = "readline.createInterface(process.stdin, process.stdout).question('Name? ', name => process.exit(name.length))"
    prompt = simmer.expect("Name?", f'node -e "{asks}"')
    assert prompt["waiting_for_input"]
    simmer.type(prompt, "code 3", input="Ada")


def the_next_call_reaches_a_dev_server(simmer):
    simmer.expect("", "echo served >/tmp/page; python3 -m http.server -b 127.0.0.1 -d /tmp 8000", run_in_background=True)
    visit_the_dev_server(simmer)


def visit_the_dev_server(simmer):
    fetch = r"exec 3<>/dev/tcp/127.0.0.1/8000 && printf 'GET /page HTTP/1.0\r\n\r\n' >&3 && cat <&3"
    simmer.expect("served", f"until ({fetch}); do sleep 0.1; done", timeout=60)


def commands_survive_a_restart(simmer):
    job = simmer.expect("Code?", "read -rp 'Code? ' code; touch ../outside; exit $code")
    # A job's checkpoint is stored soon after its hand-off.
    for _ in patiently(lambda: "the job was never stored"):
        if job["bash_id"] in subprocess.check_output([LAUNCHER, "jobs", "--session=alice"], text=True):
            break
    simmer.crash_and_restart()
    visit_the_dev_server(simmer)
    simmer.type(job, "Read-only file system", "code 7", input="7")


def a_timeout_ends_the_whole_tree(simmer):
    daemon = f"{HOME}/daemon"
    simmer.expect("timed out", f"(setsid env -i bash -c ': >started; exec -a {daemon} sleep 600' &); sleep 600", timeout=5)
    assert (ALICE / "started").exists()
    await_none_naming(daemon)


def the_bounds_hold(simmer):
    (HOME / "users/bob/diary").write_text("private")
    simmer.expect("No such file", "cat ../bob/diary")
    simmer.expect("Read-only file system", "touch ../outside")
    simmer.expect("No such file", "cat ~/settings.json")
    assert (HOME / ".local/state/simmer/store.db").exists()
    simmer.expect("No such file", "cat ~/.local/state/simmer/store.db")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.create_connection(listener.getsockname()).close()
        simmer.expect("Connection refused", f"true </dev/tcp/127.0.0.1/{listener.getsockname()[1]}")


assert os.geteuid() != 0
simmer = Simmer(ALICE, SETTINGS, "--session=alice")
for check in (a_repl_works, a_prompt_works, a_prompt_of_nodes_works,
              the_next_call_reaches_a_dev_server, commands_survive_a_restart,
              a_timeout_ends_the_whole_tree, the_bounds_hold):
    check(simmer)
    print("ok:", check.__name__.replace("_", " "), flush=True)

# Once nothing runs and the host has gone, so has the session's /tmp.
(tmp,) = set(re.findall(r"/tmp/simmer-sandbox-\d+", processes_naming(str(HOME))))
simmer.call("kill_bash", all=True)
simmer.close()
await_none_naming(tmp)
assert not os.path.exists(tmp)
