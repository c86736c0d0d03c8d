"""The keys in users' files whose names differ from those in the code, or would follow a renamed attribute.

Files that were saved with these keys must keep opening, so never change a value here. Any other key of a
JSON file is a field of its pydantic model. To rename such a field, give the model `MODEL_CONFIG` and add
the field below. The tests in `tests/releases` open the files of each release.
"""

from pydantic import ConfigDict

_FIELDS = {
    # run.json
    "owner": "holder",
    # The queue's file
    "client": "courier",
    "entries": "tickets",
    "resources": "needs",
}
MODEL_CONFIG = ConfigDict(
    alias_generator=lambda field: _FIELDS.get(field, field), validate_by_name=True, serialize_by_alias=True
)

# A control checkpoint's agent
LOG_STD = "log_spread"

# A control checkpoint's state.safetensors
EPISODE_STATE = "bookmark"

# The earliest language checkpoints
OPTIMIZER_FILE = "optimiser.pt"
