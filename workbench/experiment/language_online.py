"""The settings and registrations of the language algorithms that learn from their own samples."""

from workbench.experiment.base import Algorithm

ALGORITHMS: tuple[Algorithm, ...] = ()
