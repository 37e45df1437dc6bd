import gc
import socket
import time

from pytest_livehouse.fakes.tiktok import TikTokFake


def test_a_connection_that_comes_as_the_fake_stops_is_closed(recwarn):
    with TikTokFake().serve() as fake:
        address = ("127.0.0.1", int(fake.url.rpartition(":")[2]))

        def connect():
            time.sleep(0.05)  # holds the fake's loop until the order to stop is waiting
            socket.create_connection(address).close()

        fake._loop.call_soon_threadsafe(connect)
    gc.collect()
    assert [str(one.message) for one in recwarn if one.category is ResourceWarning] == []
