"""Against an RTSP server on loopback that sends H.264, through the real FFmpeg."""

import itertools
import re
import socket
import struct
import threading
from contextlib import closing, suppress
from fractions import Fraction
from socketserver import StreamRequestHandler, ThreadingTCPServer

import av
import numpy as np
import pytest

from tests.vision.waiting import wait_until
from vision.sources import SourceError, live, open_source, stream

DESCRIPTION = (
    "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=Phone\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n"
    "m=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
)
RTP_TICKS = 3000  # a frame, at 30 a second


def rtp_packets(phone):
    """A list for each frame. The frames are small enough that no part needs splitting."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 64, 48, "yuv420p", Fraction(1, 30)
    encoder.options = {"tune": "zerolatency", "preset": "ultrafast", "g": "10", "threads": "1"}
    numbers = itertools.count()
    for count in itertools.count():
        image = np.full((48, 64, 3), phone.shade, np.uint8)
        image[:8, count % 56 :] = 0
        (coded,) = encoder.encode(av.VideoFrame.from_ndarray(image, "bgr24"))
        parts = re.split(b"\0?\0\0\1", bytes(coded))[1:]
        yield [
            struct.pack("!BBHII", 0x80, 96 | (part is parts[-1]) << 7, next(numbers), count * RTP_TICKS, 1)
            + part
            for part in parts
        ]


class Handler(StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while request := b"".join(iter(lambda: self.rfile.readline().lstrip(b"\r\n"), b"")).decode():
                if self.server.answers:
                    self.answer(request)
                if request.startswith("PLAY"):
                    self.play(self.server)

    def answer(self, request):
        status, head, body = "200 OK", "Session: 1", ""
        if request.startswith("DESCRIBE"):
            status = "200 OK" if "/live" in request else "404 Not Found"
            head, body = "Content-Type: application/sdp", DESCRIPTION
        elif request.startswith("SETUP"):
            self.transport = re.search(r"Transport: (\S+)", request)[1]
            if ("TCP" if "/TCP" in self.transport else "UDP") not in self.server.transports:
                status = "461 Unsupported Transport"
            head += f"\r\nTransport: {self.transport}"
        number = re.search(r"CSeq: \d+", request)[0]
        reply = f"RTSP/1.0 {status}\r\n{number}\r\n{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        self.wfile.write(reply.encode())

    def play(self, phone):
        phone.played.append(self.transport)
        number = len(phone.played)
        udp_port = re.search(r"client_port=(\d+)", self.transport)
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            udp.bind(("127.0.0.1", 0))
            for packets in rtp_packets(phone):
                if phone.ended.wait(60 if number <= phone.stalled_plays else 0.01):
                    return
                for packet in packets:
                    if udp_port:
                        udp.sendto(packet, ("127.0.0.1", int(udp_port[1])))
                    else:
                        self.wfile.write(struct.pack("!cBH", b"$", 0, len(packet)) + packet)


@pytest.fixture
def phone(monkeypatch):
    monkeypatch.setattr(live, "SILENT_S", 0.5)
    monkeypatch.setattr(live, "RETRY_S", 0.05)
    monkeypatch.setattr(stream, "READ_TIMEOUT_S", 0.5)
    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        server.shade, server.answers, server.ended = 200, True, threading.Event()
        server.transports, server.played, server.stalled_plays = {"TCP", "UDP"}, [], 0
        server.url = f"rtsp://127.0.0.1:{server.server_address[1]}/live"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


def shows(source, shade):
    return abs(int(source.newest().image[30, 30, 1]) - shade) < 5


@pytest.mark.parametrize("transports", [("TCP", "UDP"), ("UDP",)])
def test_the_newest_frame_comes_by_tcp_where_the_phone_offers_it(phone, transports):
    phone.transports = transports
    with closing(open_source(phone.url)) as source:
        assert shows(source, 200)
        phone.shade = 90
        wait_until(lambda: shows(source, 90))
    assert ("/TCP" in phone.played[0]) == ("TCP" in transports)


def test_a_stream_that_stalls_is_opened_again(phone):
    with closing(open_source(phone.url)) as source:
        phone.stalled_plays = len(phone.played)
        wait_until(lambda: len(phone.played) > phone.stalled_plays, timeout_s=25)  # OpenCV's own is 30 s
        phone.shade = 90
        wait_until(lambda: shows(source, 90) and not source.lost)


def test_a_server_that_never_answers_times_out(phone, monkeypatch):
    monkeypatch.setattr(stream, "OPEN_TIMEOUT_S", 0.3)
    monkeypatch.setattr(live, "OPEN_S", 25)  # under FFmpeg's own 30 s
    phone.answers = False
    with pytest.raises(SourceError, match="No video comes from"):
        open_source(phone.url)


def test_a_wrong_path_is_explained(phone):
    with pytest.raises(SourceError, match="the address of its video"):
        open_source(phone.url.replace("/live", "/other"))
