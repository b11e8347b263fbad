from devices.config import SourceConfig
from devices.sources import Source
from devices.sources.piped import Piped
from devices.sources.realsense import RealSense
from devices.sources.replay import Replay


def open_source(config: SourceConfig) -> Source:
    if config.replay:
        return Replay(config.replay)
    return Piped(config.stdin) if config.stdin else RealSense(config.realsense)
