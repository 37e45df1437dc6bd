"""Lets a Python process reach loopback and nothing else, and spares it needless garbage collection.

The root conftest.py loads this and puts its folder on PYTHONPATH, so that subprocesses load it too.
"""

import atexit
import gc
import sys

refused = []

# For each audited call, which of its arguments names the other end.
_PEER_AT = {
    "socket.connect": 1,
    "socket.sendto": 1,
    "socket.sendmsg": 1,
    "socket.getaddrinfo": 0,
    "socket.getnameinfo": 0,
    "socket.gethostbyname": 0,
    "socket.gethostbyaddr": 0,
}


def is_local(host):
    from ipaddress import ip_address

    name = host.decode() if isinstance(host, bytes) else host
    if not name or name.lower() == "localhost":
        return True
    try:
        address = ip_address(name)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _refuse_the_network(event, arguments):
    if event not in _PEER_AT:
        return
    peer = arguments[_PEER_AT[event]]
    if isinstance(peer, tuple):
        peer = peer[0]
    elif _PEER_AT[event]:
        return  # a Unix socket's path, or a socket that is already connected
    if isinstance(peer, str | bytes) and not is_local(peer):
        refused.append(peer)
        raise ConnectionRefusedError(f"tests may reach only loopback, not {peer!r}")


sys.addaudithook(_refuse_the_network)
gc.set_threshold(50_000)
atexit.register(gc.freeze)
