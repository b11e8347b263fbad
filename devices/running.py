"""Puts agents together from a configuration, and keeps their time."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime, timedelta
from functools import partial
from threading import Event

from devices import spool, uplink
from devices.agent import CYCLE, Agent
from devices.clock import SteadyClock
from devices.config import Config, spool_in_memory
from devices.privacy_filter import PrivacyFilter
from devices.sources.opening import open_source
from devices.wire import Sight

PHASES = (0.1, 0.8)
"""Rooms are spread over a cycle, but clear of its ends, where a clip could count for the wrong ten seconds."""


class StoppedError(Exception):
    """The agent cannot go on. The message says why."""


@contextmanager
def assembled(config: Config) -> Iterator[list[Agent]]:
    # Slow to import, so not before the configuration is known to be good.
    from devices import placement
    from recognition.faces.finder import Finder

    finder, root = Finder.load(), config.spool or spool_in_memory()
    with ExitStack() as opened:
        folders = opened.enter_context(spool.claim(root, [sensor.fingerprint for sensor in config.sensors]))
        client = opened.enter_context(uplink.connect(config))
        clock = SteadyClock(root / "clock")
        spools = [spool.Spool(folder, ages_known=clock.resumed) for folder in folders]
        clock.remember()
        # One for all: a visitor whom the chair's sensor sees beside the resident may be alone before the bed's.
        privacy_filter = PrivacyFilter(finder.survey, root / "company")
        yield [
            Agent(
                name=f"Sensor {number}",
                source=opened.enter_context(closing(open_source(sensor))),
                privacy_filter=privacy_filter,
                check_placement=partial(placement.check_as_asked, finder),
                spool=waiting,
                uplink=uplink.Uplink(client, sensor.token),
                clock=clock,
            )
            for number, (sensor, waiting) in enumerate(zip(config.sensors, spools, strict=True), start=1)
        ]


def keep_watch(agents: Sequence[Agent], stop: Event) -> None:
    """Give each agent its cycle until `stop` is set. A cycle that is missed is not made up for."""
    phases = {agent: CYCLE * random.uniform(*PHASES) for agent in agents}
    due = {agent: agent.clock() for agent in agents}
    while True:
        agent = min(due, key=due.__getitem__)
        if stop.wait(max(0, (due[agent] - agent.clock()).total_seconds())):
            return
        agent.cycle()
        if agent.has_lost_its_source:
            raise StoppedError(f"{agent.name} has stopped: {agent.fault}")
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
        seen[agent.sample(end - cycles_ago * CYCLE)] += 1
        _send_all(agent)
    return seen


def _ask_permission(agent: Agent) -> None:
    _send_all(agent)
    if not agent.may_capture(agent.clock()):
        raise StoppedError("The server does not permit capture now. Check the resident's stay, consent and pauses.")


def _send_all(agent: Agent) -> None:
    agent.send()
    while agent.trouble or agent.spool:
        if agent.trouble and not agent.asked_to_wait:
            raise StoppedError(f"The replay stopped: {agent.trouble}.")
        time.sleep(1)
        agent.send()
