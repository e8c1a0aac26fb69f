"""The product as people install it, run from another folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rules import games
from tests import needs
from tests.live import spawned

ROOT = Path(__file__).parents[1]


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", "-q", *map(str, arguments), "--no-deps", "--no-build-isolation"], check=True
    )


def from_a_wheel(scratch):
    pip("wheel", ROOT, "--wheel-dir", scratch / "dist")
    return next((scratch / "dist").glob("starturn-*.whl"))


def from_git(scratch):
    needs.program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_git])
def test_an_installed_copy_runs_the_demo_with_its_templates_fonts_and_rules(tmp_path, source):
    site = tmp_path / "site"
    pip("install", source(tmp_path), "--target", site)
    how = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "for name in 'device hardware rules webui'.split(): print(__import__(name).__file__)"
    found = subprocess.run([sys.executable, "-c", where], capture_output=True, text=True, check=True, **how).stdout
    assert [Path(line).parents[1] for line in found.splitlines()] == [site] * 4

    program = [shutil.which("starturn", path=site / "bin")]
    with spawned(tmp_path / "data", "demo", "--no-browser", program=program, **how) as gm:
        before = gm.get("/api/box/oled.png").body
        assert gm.post("/api/box/press", {"button": "next"}).status == 200
        assert gm.get("/api/box/oled.png").body != before
        assert [gm.get(path).status for path in ("/", "/gm", "/table", "/box", "/gm/files")] == [200] * 5
        for system, title in games.TITLES.items():
            gm.do("new_campaign", name=title, system=system)
            assert "our ruling" in gm.get("/rules").text
