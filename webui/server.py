"""Waitress, set up for many open streams."""

import logging
import os
import socket
import threading
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from webui.streams import KEPT_FOR_GM

SPARE_THREADS = 12  # for pages and commands while every stream is taken
MAX_BODY_BYTES = 64 * 2**20  # well past any of our own limits, so that the refusal is ours and names them


class Server:
    def __init__(self, app: Flask, listener: socket.socket, max_streams: int) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._channels: dict[int, Any] = {}
        self._server: Any = create_server(
            app,
            map=self._channels,
            sockets=[listener],
            threads=max_streams + KEPT_FOR_GM + SPARE_THREADS,
            connection_limit=3 * max_streams + 100,
            channel_request_lookahead=1,  # so that a stream learns that its phone has gone
            outbuf_high_watermark=65_536,
            max_request_body_size=MAX_BODY_BYTES,
            asyncore_use_poll=os.name == "posix",
            asyncore_loop_timeout=30,
            ident="Starturn",
        )
        self._thread = threading.Thread(target=self._server.run, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._server.task_dispatcher.shutdown(timeout=1)
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._channels))
        self._thread.join(5)
