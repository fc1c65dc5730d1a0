"""Where the server listens, and the addresses at which phones can find it."""

from __future__ import annotations

import errno
import ipaddress
import re
import socket

import ifaddr

from server.files import InputError

EVERY_ADDRESS = ("0.0.0.0", "::", "")
VIRTUAL = re.compile(
    r"docker|^br-|veth|virbr|vmnet|vmware|vbox|virtualbox|wsl|hyper-v|tun|^tap|^wg|vpn", re.I
)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            cause = (
                "is in use: is Studsight running already?"
                if error.errno == errno.EADDRINUSE
                else "is barred."
            )
            raise InputError(
                f"port {port} {cause} Choose another with --port, or --port 0 for any."
            ) from error
        raise InputError(f'"{host}" is not an address of this computer. Leave --host out.') from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # inherited; else each reply waits 40 ms
    return listener


def home_addresses() -> list[str]:
    """This computer's addresses, the likeliest on the home network first. No packet is sent."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for found in adapter.ips:
            if isinstance(found.ip, str):
                address = ipaddress.ip_address(found.ip)
                if not (address.is_loopback or address.is_link_local):
                    is_virtual = bool(VIRTUAL.search(adapter.nice_name))
                    ranked.append(
                        (is_virtual, not address.is_private, not found.ip.startswith("192.168."), found.ip)
                    )
    return [rank[-1] for rank in sorted(ranked)]


def join_url(address: str, port: int, key: str) -> str:
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/?key={key}"
