import pytest

from device.hall import follower, link, publisher
from tests.device.hall import kit


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    for module, name in ((publisher, "BEAT_S"), (publisher, "RETRY_S"), (follower, "SURVEY_S"), (follower, "RETRY_S")):
        monkeypatch.setattr(module, name, 0.05)
    monkeypatch.setattr(link, "TIMEOUT_S", 1.0)


@pytest.fixture(scope="session", params=["fake", "real"])
def redis_process(request, tmp_path_factory):
    with kit.RedisServer(request.param, tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def server(redis_process):
    redis_process.client.flushall()
    return redis_process


@pytest.fixture
def organiser(server):
    with kit.board(server.url) as client:
        yield client


@pytest.fixture
def box(server, tmp_path):
    with kit.table(tmp_path / "box", server.url) as daemon:
        yield daemon
