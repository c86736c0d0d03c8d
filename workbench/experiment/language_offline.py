"""The settings and registrations of the language algorithms that learn from a fixed dataset."""

from workbench.experiment.base import Algorithm

ALGORITHMS: tuple[Algorithm, ...] = ()
