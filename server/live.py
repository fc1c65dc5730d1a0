"""Keeps every page up to date over its socket. A slow page skips views and holds nobody up."""

from __future__ import annotations

import asyncio
import contextlib
import time

from starlette.websockets import WebSocket, WebSocketDisconnect

MAX_SOCKETS, MAX_SOCKET_MESSAGE_BYTES, MAX_PINGS_A_SECOND = 100, 1024, 20
TOO_FAST = 1008


class Feed:
    def __init__(self) -> None:
        self._latest = ""
        self._loop: asyncio.AbstractEventLoop | None = None
        self._bells: set[asyncio.Event] = set()

    @property
    def is_full(self) -> bool:
        return len(self._bells) >= MAX_SOCKETS

    def publish(self, text: str) -> None:
        """From any thread."""
        if text != self._latest:
            self._latest = text
            with contextlib.suppress(RuntimeError):  # the loop has closed, and the pages with it
                if self._loop:
                    self._loop.call_soon_threadsafe(self._ring)

    def _ring(self) -> None:
        for bell in self._bells:
            bell.set()

    async def serve(self, socket: WebSocket) -> None:
        self._loop, bell = asyncio.get_running_loop(), asyncio.Event()
        bell.set()
        self._bells.add(bell)
        sender = asyncio.create_task(self._send_views(socket, bell))
        try:
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                await _answer_pings(socket)
        finally:
            self._bells.remove(bell)
            sender.cancel()

    async def _send_views(self, socket: WebSocket, bell: asyncio.Event) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while await bell.wait():
                bell.clear()
                await socket.send_text(self._latest)


async def _answer_pings(socket: WebSocket) -> None:
    second, pings = 0, 0
    while (await socket.receive())["type"] != "websocket.disconnect":
        now = int(time.monotonic())
        second, pings = now, pings + 1 if now == second else 1
        if pings > MAX_PINGS_A_SECOND:
            return await socket.close(TOO_FAST, "Too many messages.")
        await socket.send_text("pong")
    return None
