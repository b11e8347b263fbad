"""Six minutes of one distressed and one calm resident, through `mien-agent` and `mien serve` with nothing configured.

The agents send their clips as fast as they can, dated ten seconds apart. That is a far heavier load than two rooms.
"""

import numpy as np

from benchmarks.observation_times import watching
from harness.database import queries, seed
from harness.installation import eventually, installed
from recognition import SAMPLES

CLIPS_EACH = 36


def run(*, tiny: bool) -> dict[str, object]:
    clips_each = 2 if tiny else CLIPS_EACH
    with installed() as mien:
        mien.call(seed.open_home)
        first = mien.call(seed.move_in, "First", face="glasses")
        calm = mien.call(seed.move_in, "Calm", face="glasses")
        distressed = mien.call(seed.move_in, "Distressed", face="chair")

        def send(resident: seed.Admitted, clip: str, times: int) -> int:
            seen = mien.replay(resident.token, [SAMPLES / clip] * times)
            eventually(lambda: mien.call(queries.nothing_waits), "the worker to read every clip")
            return seen.get("face", 0)

        send(first, "glasses/neutral", 1)  # Not measured: it waits for the worker to start.
        with watching(mien) as seen_at:
            sent = send(calm, "glasses/neutral", clips_each) + send(distressed, "chair/sad", clips_each)
        measured = [calm.id, distressed.id]
        received, alerted = mien.call(queries.received, measured), mien.call(queries.alerted)
        delays_s = [seen_at[resident_id, slot] - at.timestamp() for resident_id, slot, at in received]
        return {
            "clips_sent": sent,
            "clips_stored": mien.call(queries.clips_stored, measured),
            "clips_read": mien.call(queries.clips_read, measured),
            "alerts_raised": len(alerted),
            "alerts_for_the_calm_resident": alerted.count(calm.id),
            "upload_to_observation_p50_s": round(float(np.median(delays_s)), 3),
            "upload_to_observation_p95_s": round(float(np.percentile(delays_s, 95)), 3),
        }
