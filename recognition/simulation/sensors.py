"""Drawing a scene as a depth sensor would measure it: blurred, noisy and with holes."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from recognition.arrays import Depth, Floats, Integers
from recognition.camera import Intrinsics
from recognition.faces.raster import rasterise
from recognition.simulation.mesh import Material, Mesh

NEAREST_MM = 150
FARTHEST_MM = 8000


def draw(mesh: Mesh, camera: Intrinsics, shape: tuple[int, int]) -> tuple[Floats, Integers]:
    """Each pixel's inverse depth in 1/mm, which is linear across a triangle, and that triangle's number or -1."""
    x, y, z = mesh.vertices_mm.T
    nearness = 1 / np.where(z > NEAREST_MM, z, np.nan)
    points = np.stack([x * nearness * camera.fx + camera.cx, y * nearness * camera.fy + camera.cy, nearness], axis=-1)
    return rasterise(points.astype(np.float32), mesh.triangles, *shape)


@dataclass(frozen=True)
class SensorModel:
    focal_px: float
    shape: tuple[int, int]
    noise_mm: float
    """The standard deviation at 1 m. It grows with the square of distance for stereo, else in proportion."""
    baseline_mm: float
    """0 for time of flight."""
    grain_px: float
    """Over how many pixels the noise is alike."""
    blur_px: float
    warp_mm: float = 0.5
    """Broad errors that stay for the whole clip, such as time of flight's stray reflections."""
    disparity_step_px: float = 0
    steepest: float = 20
    """The slope beyond which a surface returns nothing."""
    eye_offset_mm: tuple[float, float] = (0.5, 1.5)
    """How far behind its surface an open eye seems to lie: the mean, and the spread between clips."""

    @property
    def camera(self) -> Intrinsics:
        return Intrinsics.centred(self.focal_px, self.shape)

    def varied(self, rng: Generator) -> Self:
        """Another sensor of the same family."""
        noise, grain, blur, warp, steepest = np.exp(rng.normal(0, (0.35, 0.3, 0.3, 0.5, 0.7))).tolist()
        return replace(
            self,
            noise_mm=self.noise_mm * noise,
            grain_px=self.grain_px * grain,
            blur_px=self.blur_px * blur,
            warp_mm=self.warp_mm * warp,
            steepest=max(5, self.steepest * steepest),
            eye_offset_mm=(rng.normal(self.eye_offset_mm[0], 1), self.eye_offset_mm[1]),
        )


# On real Kinect v2 frames, shutting the eyes brings them about 2 mm nearer: twice what the lids alone explain.
_TIME_OF_FLIGHT = partial(SensorModel, baseline_mm=0, eye_offset_mm=(2.5, 0.8))
SENSOR_MODELS = {
    "d415": SensorModel(940, (720, 1280), 1.44, baseline_mm=55, grain_px=1.6, blur_px=1.5),
    "d415-vga": SensorModel(627, (480, 640), 1.44, baseline_mm=55, grain_px=1.1, blur_px=1),
    "d435": SensorModel(425, (480, 848), 3.6, baseline_mm=50, grain_px=1.3, blur_px=1),
    # These four are in the mode that a room uses. Their noise is 0.08 px of disparity, about as for the two above.
    "d435-hd": SensorModel(640, (720, 1280), 2.5, baseline_mm=50, grain_px=1.6, blur_px=1.5),
    "d455": SensorModel(640, (720, 1280), 1.3, baseline_mm=95, grain_px=1.6, blur_px=1.5),
    "d405": SensorModel(640, (720, 1280), 6.9, baseline_mm=18, grain_px=1.6, blur_px=1.5),
    "gemini-335": SensorModel(630, (800, 1280), 2.5, baseline_mm=50, grain_px=1.6, blur_px=1.5),
    "kinect1": SensorModel(525, (480, 640), 1, baseline_mm=75, grain_px=1.5, blur_px=1.3, disparity_step_px=0.125),
    "kinect2": _TIME_OF_FLIGHT(365, (424, 512), 1.2, grain_px=0.7, blur_px=0.6, warp_mm=0.8, steepest=35),
    "azure-kinect": _TIME_OF_FLIGHT(504, (576, 640), 1.3, grain_px=0.4, blur_px=0.55, warp_mm=0.7),
}
SENSOR_MODELS["kinect1-raw"] = replace(SENSOR_MODELS["kinect1"], focal_px=571)
SENSOR_MODELS["femto-bolt"] = SENSOR_MODELS["azure-kinect"]  # It has the same depth camera.


class Exposure:
    """One sensor during one clip. Part of its error is the same in every frame, so averaging cannot remove it."""

    def __init__(self, rng: Generator, sensor: SensorModel, camera: Intrinsics, shape: tuple[int, int]) -> None:
        self.rng, self.sensor, self.camera, self.shape = rng, sensor, camera, shape
        self.fixed_noise = self._field(sensor.grain_px)
        self.warp_mm = sensor.warp_mm * self._field(camera.fx / 90)
        self.scatter, self.slope_bias_mm = rng.uniform(0, 0.4), rng.normal(0, 0.8)
        self.patches = self._field(camera.fx / 200)
        # By material: how much noisier it is, how far off it seems, and how far `patches` may rise before it is lost.
        self.roughness, self.offset_mm, self.lost_above = np.full((len(Material), 3), (1, 0, 3.8), np.float32).T
        self.roughness[[Material.HAIR, Material.EYE, Material.GLASSES]] = rng.uniform(1, 2.5, 3)
        self.offset_mm[Material.EYE] = rng.normal(*sensor.eye_offset_mm)
        self.offset_mm[Material.TEETH] = rng.normal(2, 2.5)
        self.lost_above[[Material.EYE, Material.GLASSES, Material.MOUTH]] = rng.uniform(-0.5, 6, 3)
        self.lost_above[Material.HAIR] = rng.uniform(-3, 7)
        self.fray_px = rng.uniform(0.5, 1.8)

    def measure(self, mesh: Mesh, backdrop: tuple[Floats, Integers] | None = None) -> Depth:
        """One frame of `mesh`, among what `draw` made of the things that keep still."""
        sensor = self.sensor
        nearness, triangles = draw(mesh, self.camera, self.shape)
        materials = mesh.materials[triangles]
        if backdrop is not None:
            materials[backdrop[0] >= nearness] = Material.THING
            nearness = np.maximum(nearness, backdrop[0])
        true_mm = 1 / np.maximum(nearness, 1 / FARTHEST_MM) + self.offset_mm[materials]

        blurred = cv2.GaussianBlur(true_mm, (0, 0), sensor.blur_px)
        depth_mm = np.where(abs(blurred - true_mm) < 0.02 * true_mm, blurred, true_mm)
        rise_mm = cv2.magnitude(cv2.Sobel(blurred, -1, 1, 0), cv2.Sobel(blurred, -1, 0, 1)) / 8
        slope = rise_mm * self.camera.fx / true_mm

        if not sensor.baseline_mm:
            # Light that scatters in the skin and between its folds flattens the relief, and shifts slopes.
            glow_mm = cv2.GaussianBlur(true_mm, (0, 0), self.camera.fx / 150) - true_mm
            depth_mm += self.scatter * np.clip(glow_mm, -8, 8) + self.slope_bias_mm * np.minimum(slope, 2)

        fixed_share = 0.6 if sensor.baseline_mm else 0.3
        noise = fixed_share * self.fixed_noise + (1 - fixed_share**2) ** 0.5 * self._field(sensor.grain_px)
        spread_mm = sensor.noise_mm * (true_mm / 1000) ** (2 if sensor.baseline_mm else 1)
        depth_mm += self.warp_mm + noise * spread_mm * self.roughness[materials] * (1 + 0.2 * np.minimum(slope, 4))

        lost = (true_mm > FARTHEST_MM - 50) | (self.patches + 0.3 * noise > self.lost_above[materials])
        lost |= slope > sensor.steepest * np.maximum(1 + 0.2 * self.patches, 0.5)
        if sensor.baseline_mm:
            disparity = sensor.baseline_mm * self.camera.fx / true_mm
            seen_at = (np.arange(self.shape[1], dtype=np.float32) - disparity)[:, ::-1]
            lost |= (seen_at > np.minimum.accumulate(seen_at, axis=1) + 1.5)[:, ::-1]  # Hidden from one lens.
        if sensor.disparity_step_px:
            steps = sensor.baseline_mm * self.camera.fx / sensor.disparity_step_px
            depth_mm = steps / np.maximum(np.round(steps / depth_mm), 1)
        if sensor.baseline_mm:
            depth_mm, lost = self._fray(depth_mm, lost)
        return np.where(lost, 0, np.clip(depth_mm + 0.5, 0, FARTHEST_MM)).astype(np.uint16)

    def _fray(self, depth_mm: Floats, lost: Floats) -> tuple[Floats, Floats]:
        """Stereo matches windows of pixels, which leaves outlines ragged."""
        rows, columns = np.indices(self.shape, np.float32)
        shift = (columns + self.fray_px * self.fixed_noise, rows + self.fray_px * self.fixed_noise[::-1, ::-1])
        frayed = cv2.remap(depth_mm, *shift, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        holes = cv2.remap(lost.view(np.uint8), *shift, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        return np.where(abs(frayed - depth_mm) > 40, frayed, depth_mm), holes.view(bool)

    def _field(self, grain_px: float) -> Floats:
        """Noise of unit spread that is alike over about `grain_px`."""
        height, width = self.shape
        cell_px = max(1, 2.2 * grain_px)
        coarse = self.rng.standard_normal((int(height / cell_px) + 2, int(width / cell_px) + 2), np.float32)
        if cell_px == 1:
            return coarse[:height, :width].copy()
        fine = cv2.resize(coarse, None, fx=cell_px, fy=cell_px, interpolation=cv2.INTER_CUBIC)
        return np.asarray(fine[:height, :width] / 0.87, np.float32)
