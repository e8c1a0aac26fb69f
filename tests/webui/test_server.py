import socket

import pytest
from flask import Flask

from webui.server import Server
from webui.streams import Slots


def test_it_stops_cleanly_when_something_else_wakes_its_loop_first(monkeypatch):
    listener = socket.create_server(("127.0.0.1", 0))
    address = listener.getsockname()
    server = Server(Flask(__name__), listener, Slots(1))
    trigger = server._server.trigger
    wake = trigger._physical_pull

    def wake_late():
        wake()  # as a stream that is ending does
        server._thread.join(5)
        wake()

    monkeypatch.setattr(trigger, "_physical_pull", wake_late)
    server.start()
    server.stop()
    assert not server._thread.is_alive()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)
