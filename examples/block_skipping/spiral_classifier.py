"""A small residual classifier whose blocks can be skipped, and the points that it classifies."""

from collections.abc import Iterable
from functools import cache
from itertools import compress

import numpy as np
import torch
from torch import Tensor, nn

CLASSES, BLOCKS, WIDTH = 3, 6, 32


def draw_points(count: int, random: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Points in a square, [count, 2], and their classes.

    The classes are three sectors that twist into a spiral near the centre. Outer points are therefore easy.
    """
    points = random.uniform(-1, 1, (count, 2))
    twist = 10 * np.maximum(0.75 - np.hypot(*points.T), 0)
    turns = (np.arctan2(points[:, 1], points[:, 0]) + twist) / (2 * np.pi)
    classes = np.floor(CLASSES * turns) % CLASSES
    return torch.tensor(points, dtype=torch.float32), torch.tensor(classes, dtype=torch.long)


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem, self.head = nn.Linear(2, WIDTH), nn.Linear(WIDTH, CLASSES)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH)) for _ in range(BLOCKS)
        )

    def forward(self, points: Tensor, runs: Iterable[bool]) -> Tensor:
        """The logits, [points, CLASSES]. `runs` says of each block whether it is computed."""
        features = self.stem(points)
        for block in compress(self.blocks, runs):
            features = features + block(features)
        return self.head(features)


@cache
def trained_classifier(steps: int = 1200) -> Classifier:
    """It is trained from a fixed seed, so all runs share one classifier."""
    random = np.random.default_rng(0)
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.manual_seed(0)
        classifier = Classifier()
        optimizer = torch.optim.Adam(classifier.parameters(), fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=steps)
        for _ in range(steps):
            points, classes = draw_points(128, random)
            # Stochastic depth: a network that never lost a block in training fails when one is skipped.
            runs = random.random(BLOCKS) < random.random()
            loss = nn.functional.cross_entropy(classifier(points, runs), classes)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return classifier.requires_grad_(False)
