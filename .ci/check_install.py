"""Runs an installed `studsight demo` from an empty folder, and fetches every file of the page from it."""

import json
import signal
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

WEB = Path(__file__).parents[1] / "server" / "web"
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

with tempfile.TemporaryDirectory() as elsewhere:
    command = [sys.argv[1], "demo", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
    demo = subprocess.Popen(command, cwd=elsewhere, stdout=subprocess.PIPE, encoding="utf-8")
    try:
        address, key = next(line for line in demo.stdout if line.startswith("Phones:")).split()[1].split("/?")

        def fetch(path):
            return direct.open(f"{address}/{path}?{key}", timeout=60).read()

        assert len(json.loads(fetch("api/view"))["game"]["state"]["units"]) > 10
        assert fetch("api/picture.jpg").startswith(b"\xff\xd8")
        assert "/api/act" in json.loads(fetch("api/openapi.json"))["paths"]
        for file in filter(Path.is_file, WEB.rglob("*")):
            assert fetch(f"web/{file.relative_to(WEB).as_posix()}") == file.read_bytes(), file
    finally:
        demo.send_signal(signal.SIGTERM)
        demo.wait(30)
print("The installed wheel runs the demo.")
