"""Keeping libraries from fetching compiled code from the Hugging Face hub, which they do without asking."""

import logging
import os

# bitsandbytes, which peft imports, asks for these on some processors. Told that they are in a folder that
# cannot exist, it takes the kernels that it was installed with.
_OF_BITSANDBYTES = ("quantization-bitsandbytes", "bitsandbytes-mps")
_NOWHERE = ":".join(f"kernels-community/{name}={os.devnull}" for name in _OF_BITSANDBYTES)


def keep_bitsandbytes_offline() -> None:
    """Call it before peft or TRL is imported."""
    chosen = os.environ.get("LOCAL_KERNELS", "")
    if not chosen.startswith(_NOWHERE):
        # The later entry wins, so a kernel that the user has put on this machine is still used.
        os.environ["LOCAL_KERNELS"] = f"{_NOWHERE}:{chosen}" if chosen else _NOWHERE
    logging.getLogger("bitsandbytes.backends.cpu.ops").addFilter(_is_about_something_else)


def _is_about_something_else(record: logging.LogRecord) -> bool:
    return "kernels-community" not in str(record.msg)
