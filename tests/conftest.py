import pytest
from hypothesis import HealthCheck, settings

from device.daemon import Daemon
from device.folder import Folder

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def daemon(tmp_path):
    """The real daemon and SQLite, with no box and no pages."""
    folder = Folder(tmp_path / "data")
    daemon = Daemon(folder, seed=1)
    daemon.start()
    yield daemon
    daemon.stop()
    folder.release()


@pytest.fixture
def gm(tmp_path):
    """The whole product on loopback, as the GM's script."""
    from tests.live import serving

    with serving(tmp_path / "data") as client:
        yield client
