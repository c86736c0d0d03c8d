"""Encoders as users write them. Experiments name them as `encoders.py:Class`."""

import gymnasium as gym
import torch
from torch import nn


class Small(nn.Module):
    """It has what trips a trainer up: dropout, batch statistics, and a frozen and an unused weight."""

    def __init__(self, observation_space, width=16):
        super().__init__()
        inputs = gym.spaces.flatdim(observation_space)
        self.layers = nn.Sequential(
            nn.Flatten(), nn.Linear(inputs, width), nn.BatchNorm1d(width), nn.Dropout()
        )
        self.frozen = nn.Parameter(torch.randn(width), requires_grad=False)
        self.unused = nn.Linear(1, 1)

    def forward(self, observations):
        return (self.layers(observations) + self.frozen).tanh()


class ForCockpit(nn.Module):
    def __init__(self):
        super().__init__()
        self.camera = nn.LazyConv2d(2, 3)

    def forward(self, observations):
        camera = self.camera(observations["camera"]).flatten(1)
        return torch.cat([camera, observations["gauge"], observations["mode"]], dim=1)


class Branching(Small):
    def forward(self, observations):
        return super().forward(observations if observations.sum() > 0 else -observations)


class WrongSize(nn.Linear):
    def __init__(self):
        super().__init__(99, 2)
