"""Start Rasa's servers on loopback, for the tests and the load benchmark."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress

ENVIRONMENT = {**os.environ, "RASA_TELEMETRY_ENABLED": "false", "SANIC_HOST": "127.0.0.1"}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def request(url, body=None):
    data = None if body is None else json.dumps(body).encode()
    sent = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with _DIRECT.open(sent, timeout=120) as response:
        return json.load(response)


@contextmanager
def serve(command, folder, health, **environment):
    """Run `command --port N` in `folder`, and give its address once the path `health` answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with tempfile.NamedTemporaryFile("a+", encoding="utf-8") as log:
        process = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=folder,
            env={**ENVIRONMENT, **environment},
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            if not _comes_up(process, url + health):
                log.seek(0)
                raise RuntimeError(f"{command} did not start:\n{log.read()}")
            yield url
        finally:
            # The action server can ignore SIGTERM, and neither server has anything to save.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def action_server(folder, module="actions", workers=1):
    """The action server of this interpreter's rasa-sdk."""
    return serve(
        [sys.executable, "-m", "rasa_sdk", "--actions", module],
        folder,
        "/health",
        ACTION_SERVER_SANIC_WORKERS=str(workers),
        PYTHONPATH=os.pathsep.join(filter(None, sys.path)),
    )


def _comes_up(process, url):
    deadline = time.monotonic() + 300
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            request(url)
            return True
        time.sleep(0.3)
    return False
