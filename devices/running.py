"""Puts agents together from a configuration, and keeps their time."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event

from devices import spool, uplink
from devices.agent import CYCLE, Agent
from devices.clock import SteadyClock
from devices.config import Config
from devices.lookout import Lookout
from devices.sources import Replay
from devices.wire import Sight


class StoppedError(Exception):
    """A replay could not be finished."""


@contextmanager
def assembled(config: Config) -> Iterator[list[Agent]]:
    from recognition.faces.finder import Finder  # Slow to import, so not before the configuration is known to be good.

    clock, finder = SteadyClock(), Finder.load()
    with (
        spool.claim(config.spool, [sensor.fingerprint for sensor in config.sensors]) as folders,
        uplink.connect(str(config.server), config.ca_file) as client,
    ):
        # One for all: a visitor whom the chair's sensor sees beside the resident may be alone before the bed's.
        lookout = Lookout(finder.survey, folders[0] / "company")
        yield [
            Agent(
                name=f"Sensor {number}",
                source=Replay(sensor.replay),
                lookout=lookout,
                spool=spool.Spool(folder),
                uplink=uplink.Uplink(client, sensor.token),
                clock=clock,
            )
            for number, (sensor, folder) in enumerate(zip(config.sensors, folders, strict=True), start=1)
        ]


def keep_watch(agents: Sequence[Agent], stop: Event) -> None:
    """Give each agent its cycle until `stop` is set. A cycle that is missed is not made up for."""
    # Rooms are spread over the ten seconds, but clear of the ends, where a clip could count for the wrong ten.
    phases = {agent: CYCLE * random.uniform(0.1, 0.8) for agent in agents}
    due = {agent: agent.clock() for agent in agents}
    while True:
        agent = min(due, key=due.__getitem__)
        if stop.wait(max(0, (due[agent] - agent.clock()).total_seconds())):
            return
        agent.cycle()
        due[agent] = next_cycle(agent.clock(), phases[agent])


def next_cycle(now: datetime, phase: timedelta) -> datetime:
    """The first moment after `now` that is `phase` past a whole ten seconds."""
    whole_minute = now.replace(second=0, microsecond=0)
    return now + CYCLE - (now - whole_minute - phase) % CYCLE


def play_once(agent: Agent, clips: int) -> Counter[Sight]:
    """Send that many clips without waiting, dated a cycle apart and ending now. Returns what was seen in them."""
    _ask_permission(agent)
    end = agent.clock()
    seen = Counter[Sight]()
    for cycles_ago in reversed(range(clips)):
        seen[agent.look(end - cycles_ago * CYCLE)] += 1
        _send_all(agent)
    return seen


def _ask_permission(agent: Agent) -> None:
    agent.look(agent.clock())
    _send_all(agent)
    if not agent.may_capture(agent.clock()):
        raise StoppedError("The server does not permit capture now. Check the resident's stay, consent and pauses.")


def _send_all(agent: Agent) -> None:
    while len(agent.spool):
        agent.send()
        if agent.trouble:
            raise StoppedError(f"The replay stopped: {agent.trouble}.")
