"""Registering with Gymnasium the environments that other packages add. None is imported until it is made."""

from contextlib import suppress

import gymnasium as gym

from workbench.system.plugins import installed


def register_added_environments() -> list[str]:
    """Returns their ids. A name that is taken, or that is no valid id, is passed over."""
    added = installed("environments")
    for name, target in added.items():
        if name not in gym.registry:
            with suppress(gym.error.Error):
                gym.register(name, target)
    return [name for name in added if name in gym.registry]
