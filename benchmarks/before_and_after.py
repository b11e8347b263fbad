"""How often the before-and-after's 95% interval holds the truth, and how often it finds a difference. Simulated."""

from statistics import fmean

from harness.simulated_changes import World, trials

TRIALS = 2000
WORLDS = [
    (14, 14, 0.0, 1.0),
    (14, 14, 0.6, 1.0),
    (14, 14, 0.8, 1.0),
    (7, 7, 0.3, 0.5),
    (14, 14, 0.3, 0.5),
    (28, 28, 0.3, 0.5),
    (28, 7, 0.6, 1.5),
    (7, 28, 0.6, 0.5),
]


def run(*, tiny: bool) -> dict[str, object]:
    figures: dict[str, object] = {}
    for world in map(World._make, WORLDS):
        results = list(trials(world, 5 if tiny else TRIALS))
        figures[str(world)] = {
            "holds_the_truth": round(fmean(result.low <= truth <= result.high for result, truth in results), 3),
            "finds_a_difference": round(fmean(result.is_clear for result, _ in results), 3),
        }
    return figures
