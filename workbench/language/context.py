"""The context of a language run, generic in its algorithm's settings."""

from typing_extensions import TypeVar

from workbench.experiment.language.experiment import LanguageAlgorithm, LanguageExperiment
from workbench.training.protocol import Context

S = TypeVar("S", bound=LanguageAlgorithm, default=LanguageAlgorithm, covariant=True)
LanguageContext = Context[LanguageExperiment, S]
