"""More examples from a few people's recordings, as (n, 2, 64, 64) faces and resting faces."""

import torch
from torch import Tensor

from recognition.faces.frontal import SIZE, X_MM, Y_MM

SKIN = torch.from_numpy((abs(X_MM) < 45) & (Y_MM > -50) & (Y_MM < 65))
NOISE_LIMIT_MM = 3
MOST_BLENDED = 4
STRENGTHS = (0.6, 1.3)


class Variations:
    def __init__(self, pairs_mm: Tensor, targets: Tensor, calm: Tensor) -> None:
        self._changes_mm, self._targets = pairs_mm[:, 0] - pairs_mm[:, 1], targets
        # What the stillest calm faces differ by from their resting faces is mostly the sensor's doing.
        calm_mm = self._changes_mm[calm].clamp(-NOISE_LIMIT_MM, NOISE_LIMIT_MM)
        stillest = calm_mm[:, SKIN].abs().nanmean(1).argsort()[: (len(calm_mm) + 1) // 2]
        residues_mm = calm_mm[stillest].nan_to_num() * SKIN if len(calm_mm) else torch.zeros(1, SIZE, SIZE)
        self._spectra = torch.fft.rfft2(residues_mm, norm="ortho").abs() / SKIN.float().mean().sqrt()

    def noise_mm(self, count: int) -> Tensor:
        """Fresh noise of the same size and grain as the recordings'."""
        spectra = self._spectra[torch.randint(len(self._spectra), (count,))]
        noise_mm: Tensor = torch.fft.irfft2(torch.fft.rfft2(torch.randn(count, SIZE, SIZE)) * spectra)
        return noise_mm

    def like(self, clips: Tensor, resting_mm: Tensor) -> Tensor:
        """Each clip's change from rest, on another resting face, weaker or stronger.

        It is averaged with a few others of its label, which takes out some noise, and gets as much fresh noise back.
        So the network cannot learn a clip by its noise.
        """
        alike = (self._targets[clips, None] == self._targets).float()
        blended = int(torch.randint(2, MOST_BLENDED + 1, ()))
        changes_mm = self._changes_mm[torch.multinomial(alike, blended, replacement=True)].nanmean(1)
        changes_mm *= torch.empty(len(clips), 1, 1).uniform_(*STRENGTHS)
        changes_mm += self.noise_mm(len(clips)) * (1 - 1 / blended) ** 0.5
        return torch.stack([resting_mm + changes_mm, resting_mm], 1)
