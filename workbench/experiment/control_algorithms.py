"""The settings and registrations of the control algorithms."""

from workbench.experiment.base import Algorithm

ALGORITHMS: tuple[Algorithm, ...] = ()
