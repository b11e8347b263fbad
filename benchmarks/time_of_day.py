"""How often the sentence on the time of day names hours that changed, and how often it names any falsely. Simulated."""

from statistics import fmean

from harness.simulated_hours import EVENING, NIGHT, World, is_right, named_hours

RESIDENTS = 1000
SEED = 4
"""The rule's values were chosen on other residents, those of seeds 1 and 2."""

CHANGES = {
    "nights_40_for_14_days": World(NIGHT, lasting_days=14),
    "nights_40_for_7_days": World(NIGHT),
    "nights_40_for_7_days_mid_month": World(NIGHT, ended_days_ago=12),
    "nights_40_for_7_days_beside_hard_evenings": World(NIGHT, hard_evenings=True),
    "nights_40_for_7_days_among_spells": World(NIGHT, spells_a_week=5),
    "nights_20_for_7_days": World(NIGHT, share=0.2),
    "nights_20_for_7_days_usually_near_0": World(NIGHT, share=0.2, usual_share=0.002),
    "evenings_40_for_7_days_nights_unseen": World(EVENING, nights_seen=False),
    "evenings_20_for_7_days_nights_unseen": World(EVENING, share=0.2, nights_seen=False),
    "evenings_20_for_7_days_among_spells": World(EVENING, share=0.2, spells_a_week=5, nights_seen=False),
    "two_hours_40_for_7_days": World((12, 13)),
    "evenings_20_all_month": World(EVENING, share=0.2, lasting_days=30),
    "nights_40_for_7_days_of_a_year": World(NIGHT, days=365),
}
FLAT = {
    "month": World(),
    "month_nights_unseen": World(nights_seen=False),
    "month_at_20": World(usual_share=0.2),
    "month_with_spells": World(spells_a_week=5),
    "month_with_spells_usually_near_0": World(spells_a_week=5, usual_share=0.002),
    "month_with_a_worse_week_at_all_hours": World(range(24), share=0.2),
    "week": World(days=7),
    "year_with_spells": World(spells_a_week=5, days=365),
}


def run(*, tiny: bool) -> dict[str, object]:
    def trials(world: World) -> list[list[set[int]]]:
        return list(named_hours(world, 2 if tiny else RESIDENTS if world.days <= 30 else RESIDENTS // 5, SEED))

    return {
        "named": {
            name: round(fmean(is_right(named, world.hours) for named in trials(world)), 3)
            for name, world in CHANGES.items()
        },
        "falsely_named": {name: round(fmean(map(bool, trials(world))), 3) for name, world in FLAT.items()},
    }
