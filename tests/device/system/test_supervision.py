import os
import signal
import socket
import sys
import threading
import uuid

import pytest

from device.system.supervision import supervised
from tests.live import spawned

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd runs on Linux")


@pytest.fixture
def systemd(request, monkeypatch, tmp_path_factory):
    abstract = getattr(request, "param", "") == "abstract"
    name = f"@starturn-{uuid.uuid4()}" if abstract else str(tmp_path_factory.mktemp("n") / "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{name[1:]}" if abstract else name)
        listener.settimeout(30)
        monkeypatch.setenv("NOTIFY_SOCKET", name)
        monkeypatch.setenv("WATCHDOG_USEC", "80000")
        yield listener


def test_the_real_command_is_ready_then_alive_then_stops_cleanly_on_sigterm(systemd, tmp_path):
    with spawned(tmp_path / "data") as gm:
        assert systemd.recv(99) == b"READY=1"
        assert gm.get("/healthz").status == 200
        assert [systemd.recv(99) for _ in range(3)] == [b"WATCHDOG=1"] * 3
        gm.process.send_signal(signal.SIGTERM)
        while (message := systemd.recv(99)) == b"WATCHDOG=1":
            pass
        assert message == b"STOPPING=1"
        assert gm.process.wait(30) == 0


@pytest.mark.parametrize("systemd", ["path", "abstract"], indirect=True)
def test_the_pings_stop_while_the_command_thread_is_stuck(systemd, daemon):
    daemon.call((unstuck := threading.Event()).wait)
    with supervised(daemon):
        try:
            assert systemd.recv(99) == b"READY=1"
            systemd.settimeout(0.15)
            with pytest.raises(TimeoutError):
                systemd.recv(99)
        finally:
            unstuck.set()
        systemd.settimeout(30)
        assert systemd.recv(99) == b"WATCHDOG=1"


def test_a_watchdog_meant_for_another_process_is_left_alone(systemd, daemon, monkeypatch):
    monkeypatch.setenv("WATCHDOG_PID", str(os.getpid() + 1))
    with supervised(daemon):
        assert systemd.recv(99) == b"READY=1"
        systemd.settimeout(0.1)
        with pytest.raises(TimeoutError):
            systemd.recv(99)
