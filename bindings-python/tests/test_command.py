import json
import signal
import subprocess
from pathlib import Path

from tenure._host import own_command


def test_the_command_runs_an_agent(python):
    assert python("-m", "tenure", "run", "s", "--prompt", "echo hi", "--", "sh").finish() == "hi\n"
    assert python("-m", "tenure", "nonsense").wait() == 2


def test_the_command_leaves_in_order_on_ctrl_c(python, host):
    session = host.create("s", agent={"runtime": "exec", "command": ["sh"]})
    program = python("-m", "tenure", "run", "s", "--headless")
    session.send("true").wait()
    program.send_signal(signal.SIGINT)
    assert "Traceback" not in program.communicate()[1] and session.info().owner is None


def test_an_agents_mcp_server_starts_in_any_directory_with_no_environment(host):
    for name in ["tenure.py", "signal.py"]:
        Path(name).write_text("raise SystemExit('shadowed')")
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
    command = [*own_command(), "--store", host.store, "mcp"]
    with subprocess.Popen(command, env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(f"{ping}\n".encode())
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
