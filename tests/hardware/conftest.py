import pytest

from hardware.loop import Loop
from hardware.part import Part
from tests.hardware.wires import running


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(Part, "retry_s", 0.01)


@pytest.fixture
def loop():
    with running(Loop()) as loop:
        yield loop
