import os
import signal
import socket
import subprocess

import pytest
from click.testing import CliRunner

from device.cli import main
from tests.live import STARTURN, Client, spawned


def failure(*arguments):
    done = subprocess.run([*STARTURN, *map(str, arguments)], capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_a_kill_mid_round_loses_neither_the_card_nor_those_to_come_nor_undo(tmp_path):
    def rest_of_round(gm):
        return [gm.do("next")["events"] for _ in range(6)]

    with spawned(tmp_path) as gm:
        gm.add("Kira", "party", rank=3)
        for _ in range(4):
            gm.do("next")
        to_come = rest_of_round(gm)
        for _ in range(6):
            gm.do("undo")
        before = gm.state()
        gm.process.kill()
    with spawned(tmp_path) as gm:
        assert gm.state() == before
        gm.do("redo")
        gm.do("undo")
        assert rest_of_round(gm) == to_come
        assert [gm.send("undo").status for _ in range(12)] == [200] * 11 + [409]


@pytest.mark.skipif(os.name != "posix", reason="signals and file modes are POSIX's")
def test_the_demo_leaves_saved_games_alone_and_stops_cleanly(tmp_path):
    with spawned(tmp_path, "demo", "--no-browser") as gm, Client(gm.port).stream() as stream:
        next(stream)
        assert [c["side"] for c in gm.state()["combatants"]].count("party") == 4
        assert [(file.name, file.stat().st_mode & 0o777) for file in tmp_path.iterdir()] == [("gm-token", 0o600)]
        gm.process.send_signal(signal.SIGTERM)
        assert gm.process.wait(30) == 0


def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in failure("run", "--data", tmp_path, "--host", "127.0.0.1", "--port", port)


def test_an_unwritable_data_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to the data folder" in failure("run", "--data", tmp_path / "file" / "data")


def test_a_second_daemon_on_one_folder_is_refused(daemon):
    assert "Another Starturn" in failure("run", "--data", daemon.folder.path)


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [(["3d1", "+", "2"], 0, "3d1+2: 1+1+1+2 = 5\n"), (["-1d1"], 0, "= -1\n"), (["5000d6"], 1, "▸5000d6")],
)
def test_roll(words, status, said):
    result = CliRunner().invoke(main, ["roll", *words])
    assert (result.exit_code, said in result.output) == (status, True)
