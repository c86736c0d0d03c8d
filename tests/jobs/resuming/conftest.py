from tests.language.online.conftest import awkward_model, online  # noqa: F401
