"""The baseline for phones: bare Flask and waitress, which commit once and relay recorded messages."""

import json
import sys
import threading
from pathlib import Path

from flask import Flask, Response
from waitress.server import create_server

from tests.benchmarks.scene import bare_commit


def main(folder):
    recorded = [[message.encode() for message in stream] for stream in json.loads((folder / "recorded").read_text())]
    app, changed, step, commit = Flask(__name__), threading.Condition(), 0, bare_commit(folder / "bare.db")

    @app.post("/api/commands")
    def command():
        nonlocal step
        commit()
        with changed:
            step += 1
            changed.notify_all()
        return {"revision": step}

    @app.get("/<int:number>")
    def stream(number):
        def messages():
            for index, message in enumerate(recorded[number]):
                with changed:
                    changed.wait_for(lambda index=index: step >= index)
                yield b"data: " + message + b"\n\n"

        return Response(messages(), mimetype="text/event-stream")

    server = create_server(app, host="127.0.0.1", port=0, threads=len(recorded) + 4)
    print(server.effective_port, flush=True)
    server.run()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
