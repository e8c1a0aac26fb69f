import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from device import cli
from tests import needs

UNIT = (Path(__file__).parents[2] / "systemd/starturn.service").read_text()
COMMAND = shlex.split(re.search("^ExecStart=(.*)", UNIT, re.M)[1])


def analyze(tmp_path, text, *arguments):
    """The program is not installed here, and `verify` wants one that is."""
    (file := tmp_path / "starturn.service").write_text(text.replace(COMMAND[0], sys.executable))
    return subprocess.run([needs.program("systemd-analyze"), *arguments, file], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("check", "spoilt"),
    [
        (["verify", "--recursive-errors=no"], UNIT.replace("WatchdogSec", "WatchDogSec")),
        (["security", "--offline=true", "--threshold=30"], re.sub("(?m)^(SystemCall|Capability).*", "", UNIT)),
    ],
    ids=["verify", "security"],
)
def test_systemd_passes_the_unit_and_fails_a_spoilt_one(tmp_path, check, spoilt):
    passed = analyze(tmp_path, UNIT, *check)
    assert passed.returncode == 0, passed.stdout + passed.stderr
    assert analyze(tmp_path, spoilt, *check).returncode != 0


def test_the_cli_takes_the_units_command_line():
    flags = cli.main.commands[COMMAND[1]].make_context("starturn", COMMAND[2:]).params
    assert (flags["hardware"], flags["port"], flags["data"]) == ("pi", 80, Path("/var/lib/starturn"))


def test_it_waits_for_no_network_and_locks_out_no_device():
    assert not re.search("^(After|Wants|Requires|DeviceAllow|PrivateDevices|ProtectClock|Supplementary)", UNIT, re.M)
