"""A live Intel RealSense."""

from devices.config import RealSenseConfig
from devices.sources import SensorFaultError, unless_frozen
from devices.wire import Camera
from recognition.clip import FRAMES_PER_CLIP, Clip
from recognition.errors import InputError
from recognition.files import realsense
from recognition.files.pipes import Child

DRIVER = "devices.sources.realsense_driver"
PATIENCE_S = 10
RESET_EVERY_FAULTS = 3


class RealSense:
    """The SDK runs in a child process. Any fault ends that process, and the next cycle starts another."""

    def __init__(self, config: RealSenseConfig, driver: str = DRIVER, patience_s: float = PATIENCE_S) -> None:
        self._serial, self._driver, self._patience_s = config.serial, driver, patience_s
        self._sdk: Child | None = None
        self._faults = 0
        self.camera = Camera()

    def capture(self) -> Clip:
        try:
            clip = unless_frozen(self._clip())
        except (InputError, EOFError, SensorFaultError) as error:
            self.close()
            self._faults += 1
            raise SensorFaultError(str(error) or "the RealSense SDK stopped.") from error
        self._faults = 0
        return clip

    def close(self) -> None:
        if self._sdk:
            self._sdk.close()
        self._sdk = None

    def _clip(self) -> Clip:
        if not self._sdk:
            task = "reset" if self._faults and self._faults % RESET_EVERY_FAULTS == 0 else "watch"
            self._sdk = realsense.start(self._driver, task, self._serial, patience_s=self._patience_s)
            self.camera = Camera.model_validate_json(self._sdk.read(realsense.CAMERA_BYTES))
        sdk = self._sdk
        sdk.prompt()
        return Clip.of(realsense.next_frame(sdk) for _ in range(FRAMES_PER_CLIP))
