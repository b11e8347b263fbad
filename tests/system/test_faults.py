"""A short run of the `faults` benchmark on PostgreSQL and Redis, and proof that each of its figures can be above 0."""

import os
from contextlib import suppress

from harness.stress import damage, footage, injection
from harness.stress.damage import Damage
from tests import needs
from tests.system import sabotage

FAULTS = [
    "a clip that kills the reader",
    "refuse writes",
    "kill -9 web",
    "restart PostgreSQL",
    "restart Redis",
    "flush Redis",
    "kill -9 reader",
    "kill -9 scheduler",
]


def test_nothing_is_lost_through_faults_and_a_loss_would_show():
    needs.postgresql(), needs.redis()
    with injection.prepared(footage.samples(), rooms=150, production=True) as (home, kinds):

        def spare_the_wait_for_strays():
            for path in damage.on_disk(home):
                with suppress(FileNotFoundError):
                    os.utime(path, (0, 0))

        injection.inject(home, [(name, kinds[name]) for name in FAULTS])
        injection.settle(home, spare_the_wait_for_strays)
        assert damage.assess(home, injection.EVERY_S) == Damage()

        calm = [room for room in home.rooms if room.reports and not room.is_distressed]
        home.mien.call(sabotage.lose_and_repeat, calm[0].reports[0].key, calm[1].reports[0].key)
        del home.called_at[damage.due_an_alert(home)[0]]
        (home.mien.folder / "clips" / "left").touch()
        # Neither change was counted, so a quarter-hour and a day are wrong for each.
        assert damage.assess(home, injection.EVERY_S) == Damage(1, 1, 1, 4, 1)
