from benchmarks.elders.pool import FILE, Pool
from recognition.models import load_model


def test_the_alert_figures_rest_on_the_model_that_is_shipped():
    assert Pool.model_validate_json(FILE.read_bytes()).model == load_model(None).version
