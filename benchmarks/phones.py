"""How long an action takes to reach 16 phones, one of them stalled, against one phone.

python -m benchmarks.phones

The server is its own process on loopback, and watches a rendered video all the while.
"""

from __future__ import annotations

import asyncio
import json
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import AsyncExitStack
from pathlib import Path

import cv2
import httpx
import numpy as np
from websockets.asyncio.client import ClientConnection, connect

TABLE = Path(__file__).parents[1] / "tests" / "tables" / "game-city"
PHONES, SERVERS, ACTIONS_A_ROUND, PAUSE_S = 16, 3, 25, 0.03


async def action_s(host: httpx.AsyncClient, phones: list[ClientConnection]) -> float | None:
    """From sending "end turn" until every phone has the view after it; None if the camera got in first."""
    version = (await host.get("/api/view")).json()["game"]["version"]
    mark = f'"version":{version + 1},'.encode()

    async def arrival(phone: ClientConnection) -> None:
        while mark not in (await phone.recv(decode=False))[:60]:
            pass

    arrivals = asyncio.gather(*map(arrival, phones))
    act = {"id": uuid.uuid4().hex, "version": version, "command": {"action": "end-turn"}}
    started = time.perf_counter()
    answer = asyncio.create_task(host.post("/api/act", json=act))
    await arrivals
    taken_s = time.perf_counter() - started
    return taken_s if (await answer).is_success else None


async def stalled_phone(url: httpx.URL, address: str) -> ClientConnection:
    """It has joined, and then reads nothing, as when its screen locks."""
    small = socket.socket()
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    small.connect((url.host, url.port))
    phone = await connect(address, sock=small, ping_interval=None)
    phone.transport.pause_reading()
    return phone


async def measure(url: httpx.URL, until: float, times_s: dict[int, list[float]]) -> None:
    address = f"ws://{url.host}:{url.port}/api/live?key={url.params['key']}"
    headers = {"Authorization": f"Bearer {url.params['key']}"}
    async with httpx.AsyncClient(
        base_url=url.copy_with(query=None), headers=headers, trust_env=False
    ) as host:
        while time.monotonic() < until:
            for count in (1, PHONES):  # in turns, so that both meet the same moments of the video
                async with AsyncExitStack() as joined:
                    if count > 1:
                        joined.callback((await stalled_phone(url, address)).transport.abort)
                    live = [connect(address, proxy=None, max_queue=None) for _ in range(max(1, count - 1))]
                    phones = [await joined.enter_async_context(phone) for phone in live]
                    for _ in range(ACTIONS_A_ROUND):
                        await asyncio.sleep(PAUSE_S)
                        if (taken_s := await action_s(host, phones)) and time.monotonic() < until:
                            times_s[count].append(taken_s)


def main() -> None:
    height_mm = json.loads((TABLE / "setup.json").read_bytes())["camera_height_mm"]
    video = cv2.VideoCapture(str(TABLE / "game.mp4"))
    length_s = video.get(cv2.CAP_PROP_FRAME_COUNT) / video.get(cv2.CAP_PROP_FPS)
    times_s: dict[int, list[float]] = {1: [], PHONES: []}
    for _ in range(SERVERS):
        with tempfile.TemporaryDirectory() as data:
            command = [sys.executable, "-m", "server", "play", str(TABLE / "game.mp4"), "--data", data]
            command += ["--roster", str(TABLE / "roster.toml"), "--camera-height", f"{height_mm}mm"]
            command += ["--host", "127.0.0.1", "--port", "0", "--no-browser"]
            until = time.monotonic() + length_s
            with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
                try:
                    url = next(line for line in server.stdout or () if "This computer" in line).split()[-1]
                    asyncio.run(measure(httpx.URL(url), until, times_s))
                finally:
                    server.terminate()
    p95_ms = {count: 1000 * np.percentile(times, 95) for count, times in times_s.items()}
    for count, times in times_s.items():
        median_ms = 1000 * np.median(times)
        print(f"{count:2} phones: median {median_ms:.1f} ms, p95 {p95_ms[count]:.1f} ms, of {len(times)}")
    print(f"{PHONES} phones against one, at p95: {p95_ms[PHONES] / p95_ms[1]:.2f} × (target: at most 2)")


if __name__ == "__main__":
    main()
