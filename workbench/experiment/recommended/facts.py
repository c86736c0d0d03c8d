"""What a recommendation needs to know of an environment or a model. Finding it out takes other packages."""

from typing import Literal

from pydantic import Field

from workbench.experiment.settings import Settings


class EnvironmentFacts(Settings):
    observation: Literal["states", "numbers", "grids", "frames"]
    """States are made of categories alone. Grids and frames are small and large images."""
    numbers: int = Field(default=0, ge=0)
    """The real numbers in an observation."""
    continuous_actions: int = Field(default=0, ge=0)
    """The real numbers in an action."""
    is_atari: bool = False
    unfit: tuple[str, ...] = ()
    """The algorithms that cannot train on it."""

    @property
    def has_images(self) -> bool:
        return self.observation in ("grids", "frames")


class Facts(Settings):
    environments: dict[str, EnvironmentFacts] = Field(default_factory=dict)
    parameters: dict[str, int] = Field(default_factory=dict)
    """Of each model."""

    def __or__(self, other: "Facts") -> "Facts":
        return Facts(
            environments=self.environments | other.environments, parameters=self.parameters | other.parameters
        )
