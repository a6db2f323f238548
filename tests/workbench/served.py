"""A real `abandekit serve` on 127.0.0.1, and helpers that build requests for it."""

import base64
import http.client
import json
import subprocess
from urllib.parse import urlsplit

from tests.support import PROGRAM

# How many milliseconds a browser test waits for the page. A long call starts a new process with a low priority, or a
# new Pyodide, and on a busy machine that takes far longer than Playwright's default of five seconds.
PATIENCE = 90_000


class Served:
    def __init__(self, folder, program=PROGRAM):
        self.folder = folder
        self.program = program
        self.start()

    def start(self):
        command = [*self.program, "serve", self.folder, "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        self.url = urlsplit(self.address)

    def stop(self):
        self.process.terminate()
        errors = self.process.communicate(timeout=30)[1]
        assert "Traceback" not in errors, errors

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def open(self, path, body=None, headers=None):
        """Send a request and return the response. The key is put in front of `path`, unless it begins with a slash."""
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=30)
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        target = path if path.startswith("/") else self.url.path + path
        connection.request(
            "GET" if body is None else "POST",
            target,
            content,
            {"Content-Type": "application/json"} | (headers or {}),
        )
        return connection.getresponse()

    def ask(self, path, body=None, headers=None):
        with self.open(path, body, headers) as response:
            return response.status, json.loads(response.read())


def upload(name, content, replaces=""):
    return {"name": name, "content": base64.b64encode(content).decode(), "replaces": replaces}


def game_of(moves, **tags):
    return {"tags": tags, "moves": list(moves)}
