from tests.jobs.resuming.test_language import experiment  # noqa: F401
from tests.language.online.conftest import assert_same_training, awkward_model, online  # noqa: F401
