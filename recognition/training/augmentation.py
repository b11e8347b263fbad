"""Random changes to a batch of (n, 2, 64, 64) faces and resting faces, for what simulated clips lack."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from recognition.faces.frontal import SIZE, X_MM, Y_MM

RIPPLES_MM = {5: 0.55, 12: 0.35, 32: 0.35}
"""The most, by the number of cells across the face."""
HAIR_SHARE, SEALED_LIPS_SHARE, MISFIT_SHARE = 0.125, 0.25, 0.15
WITHOUT_RESTING_SHARE, WRONG_RESTING_SHARE = 0.1, 0.04
_X_MM, _Y_MM = (torch.from_numpy(axis).float() for axis in (X_MM, Y_MM))


def disturb(pairs_mm: Tensor) -> None:
    """In place. The batch is in random order, so each change can take a run of it."""
    count = len(pairs_mm)
    for cells, size_mm in RIPPLES_MM.items():
        pairs_mm[:, 0] += _enlarged(torch.randn(count, cells, cells) * size_mm * torch.rand(count, 1, 1) ** 2)
    shares = (HAIR_SHARE, SEALED_LIPS_SHARE, MISFIT_SHARE)
    sizes = [round(count * share) for share in shares]
    hair, lips, misfits, _ = torch.split(pairs_mm, [*sizes, count - sum(sizes)])
    _move_hair(hair)
    _seal_lips(lips)
    _misfit(misfits)
    # A resting face that is not this person's must count for nothing, and not for an expression.
    wrong = torch.rand(count) < WRONG_RESTING_SHARE
    pairs_mm[wrong, 1] = pairs_mm[:, 1].roll(1, 0)[wrong]
    pairs_mm[torch.rand(count) < WITHOUT_RESTING_SHARE, 1] = torch.nan


def reshaped(maps: Tensor) -> Tensor:
    """Mirror, stretch and bend all of a clip's (n, channels, 64, 64) maps alike, which makes another person of them."""
    count = len(maps)
    affine = torch.eye(2, 3) + torch.randn(count, 2, 3) * torch.tensor([[0.05, 0.015, 0.015], [0.015, 0.05, 0.03]])
    affine[::2, 0] *= -1
    coarse = functional.affine_grid(affine, [count, 1, 5, 5], align_corners=True).permute(0, 3, 1, 2)
    grid = _enlarged(coarse + torch.randn(count, 2, 5, 5) * 0.015).permute(0, 2, 3, 1)
    return functional.grid_sample(maps, grid, "nearest", padding_mode="border", align_corners=True)


def _move_hair(pairs_mm: Tensor) -> None:
    """Hair falls differently from one day to the next."""
    for pair_mm in pairs_mm:
        reach, side = int(torch.randint(8, 15, ())), int(torch.randint(6, ()))
        face_mm = pair_mm[side % 2]
        (face_mm[:, :reach], face_mm[:, -reach:], face_mm[: reach - 8])[side % 3].add_(5 + 20 * torch.rand(()))


def _seal_lips(pairs_mm: Tensor) -> None:
    """Dentures, a tongue or a sensor's blur can hide how the lips part, so the rest of the face must be enough."""

    def between(low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(len(pairs_mm), 1, 1)

    faces_mm, resting_mm = pairs_mm[:, 0], pairs_mm[:, 1]
    radius = (_X_MM / between(22, 38)) ** 2 + ((_Y_MM - between(-45, -32)) / between(10, 22)) ** 2
    around = torch.where((radius > 1) & (radius < 2), faces_mm - resting_mm, torch.nan)
    level_mm = around.clamp(-10, 10).nanmean((1, 2), keepdim=True).nan_to_num()
    lips_mm = resting_mm.lerp(resting_mm.roll(int(torch.randint(-2, 4, ())), 1), between(0, 1)) + level_mm
    sealed = (3 * (1.2 - radius)).clamp(0, 1)
    blended_mm = torch.where(faces_mm.isnan(), lips_mm, faces_mm).lerp(lips_mm, sealed)
    faces_mm.copy_(torch.where(sealed > 0, blended_mm, faces_mm))


def _misfit(pairs_mm: Tensor) -> None:
    """A tilt of the head or another lens stretches a face a little against its resting face."""
    spreads = torch.tensor([[0.012, 0.005, 0.004], [0.005, 0.025, 0.006]])
    affine = torch.eye(2, 3) + torch.randn(len(pairs_mm), 2, 3) * spreads
    grid = functional.affine_grid(affine, [len(pairs_mm), 1, SIZE, SIZE], align_corners=False)
    pairs_mm[:, 1:] = functional.grid_sample(pairs_mm[:, 1:], grid, padding_mode="border", align_corners=False)


def _enlarged(cells: Tensor) -> Tensor:
    """Bilinear, as two matrix products, which are quicker than `interpolate`."""
    weights = _linear_weights(cells.shape[-1])
    return weights.T @ cells @ weights


@cache
def _linear_weights(cells: int) -> Tensor:
    return functional.interpolate(torch.eye(cells)[None], SIZE, mode="linear", align_corners=True)[0]
