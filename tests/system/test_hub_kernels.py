import logging
import os

import pytest
from kernels import get_kernel

from tests.models.stand_in_hub import hub  # noqa: F401
from workbench.system.hub_kernels import keep_bitsandbytes_offline


@pytest.mark.parametrize("name", ["quantization-bitsandbytes", "bitsandbytes-mps"])
def test_the_kernels_that_bitsandbytes_asks_for_are_not_looked_for_on_the_hub(hub, monkeypatch, name):  # noqa: F811
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", os.environ["HF_ENDPOINT"])
    monkeypatch.setenv("LOCAL_KERNELS", "mine/kernel=here")
    keep_bitsandbytes_offline()
    with pytest.raises(OSError):
        get_kernel(f"kernels-community/{name}", version=1, backend="cpu")
    assert not hub.requests and os.environ["LOCAL_KERNELS"].endswith(":mine/kernel=here")


def test_its_warning_about_that_is_hidden_and_no_other(caplog):
    keep_bitsandbytes_offline()
    for text in ("Failed to load CPU gemm_4bit_forward from kernels-community: %s", "Another: %s"):
        logging.getLogger("bitsandbytes.backends.cpu.ops").warning(text, "why")
    assert caplog.messages == ["Another: why"]
