"""A short run of the `faults` benchmark on PostgreSQL and Redis, and proof that each of its figures can be above 0."""

from contextlib import suppress

from harness.database import queries
from harness.stress import damage, faults, footage, injection
from harness.stress.damage import Damage
from tests import needs
from tests.system import sabotage

FAULTS = [
    "a clip that kills the reader",
    "refuse writes",
    "kill -9 web",
    "restart PostgreSQL",
    "restart Redis",
    "kill -9 reader",
    "clock back an hour",
]


def test_nothing_is_lost_through_faults_and_a_loss_would_show(monkeypatch):
    needs.postgresql(), needs.redis()
    with injection.prepared(footage.samples(), rooms=90, most_faults=len(FAULTS), production=True) as trial:
        home, kinds = trial.home, faults.ON_BOTH | faults.IN_PRODUCTION | faults.SLOW

        def spare_the_wait_for_strays():
            if home.mien.call(queries.nothing_waits):
                for path in damage.on_disk(home):
                    with suppress(FileNotFoundError):
                        path.rename(path.with_name(f"0{path.name[10:]}"))

        injection.inject(trial, [(name, kinds[name]) for name in FAULTS])
        injection.settle(home, spare_the_wait_for_strays)
        assert damage.assess(trial) == Damage()

        home.mien.kill()  # Or it would mend the damage: it sweeps up stray files, and calls again.
        calm = [room for room in home.rooms if room.reports and not room.is_distressed]
        home.mien.call(sabotage.lose_and_repeat, calm[0].reports[0].key, calm[1].reports[0].key)
        trial.observed.clear()
        unheard = damage.due_an_alert(home)[0]
        del home.called_at[unheard.admission.room]
        (home.mien.folder / "clips" / "left").touch()
        # Neither change was counted, so a quarter-hour and a day are wrong for each.
        assert damage.assess(trial) == Damage(1, 1, 1, 4, 1)

        monkeypatch.setattr(damage, "OUTAGE_S", 0)
        assert damage.assess(trial).silent_outages == len(damage.due_an_alert(home))
