"""`kill -9` under load, again and again on one data folder."""

import http.client
import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tests.live import spawned

WRITERS = 3
PLENTY = 10**9


def hurt_until_killed(gm, pair, run):
    """Each command hurts two creatures. Gives the request id of the one that was never answered, and how many were."""
    for acknowledged in itertools.count():
        command = {"who": pair[0], "also": [pair[1]], "amount": 1, "request_id": f"{run}-{pair[0]}-{acknowledged}"}
        try:
            gm.do("damage", **command)
        except (OSError, http.client.HTTPException):
            return command, acknowledged
    raise AssertionError


def kill_repeatedly(data, kills, seed):
    """Gives the number of commands acknowledged."""
    random, done, unanswered, revision = Random(seed), [0] * WRITERS, [], 0
    for run in range(kills + 1):
        with spawned(data) as gm, ThreadPoolExecutor(WRITERS) as pool:
            if run == 0:
                pairs = [gm.add("Dummy", count=2, health=PLENTY) for _ in range(WRITERS)]
            repeat = f"Repeat it: python -m tests.soak kills --seed {seed} --steps {run}"
            state = gm.state()
            assert state["revision"] >= revision, repeat
            for pair, count, lost in zip(pairs, done, _lost(state, pairs), strict=True):
                assert lost[0] == lost[1], f"A command was half applied to {pair}. {repeat}"
                assert count <= lost[0] <= count + 1, f"{count} were acknowledged and {lost[0]} are there. {repeat}"
            for writer, command in enumerate(unanswered):  # sent again, it counts once whether or not it got through
                gm.do("damage", **command)
                done[writer] += 1
            state = gm.state()
            assert _lost(state, pairs) == [[count, count] for count in done], repeat
            assert gm.get("/api/desk").json["notices"] == [], repeat
            revision = state["revision"]
            if run < kills:
                writers = [pool.submit(hurt_until_killed, gm, pair, run) for pair in pairs]
                time.sleep(random.uniform(0, 0.15))
                gm.process.kill()
                unanswered = [each.result()[0] for each in writers]
                done = [count + each.result()[1] for count, each in zip(done, writers, strict=True)]
    return sum(done)


def _lost(state, pairs):
    health = {c["id"]: c["health"] for c in state["combatants"]}
    return [[PLENTY - health[who] for who in pair] for pair in pairs]
