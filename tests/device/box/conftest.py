import pytest

from hardware.part import Part
from tests.device.box.bench import on_the_bench


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr(Part, "retry_s", 0.01)
    with on_the_bench(tmp_path / "data") as bench:
        yield bench
