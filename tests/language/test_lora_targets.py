import pytest
from safetensors.torch import load_file


def test_only_the_named_layers_get_an_adapter(tune):
    targets = {"training.lora": True, "training.lora_target_modules": "c_attn, mlp.c_proj"}
    adapter = load_file(tune("sft", targets).checkpoints().find().path / "adapter_model.safetensors")
    assert {".".join(name.split(".")[-4:-2]) for name in adapter} == {"attn.c_attn", "mlp.c_proj"}
    assert len(adapter) == 8 and all(weights.any() for weights in adapter.values())


@pytest.mark.parametrize("unknown", ["q_proj", "lm_head"])
def test_a_name_that_the_model_lacks_is_refused_with_those_that_it_has(tune, unknown):
    targets = {"training.lora": True, "training.lora_target_modules": ["c_attn", unknown]}
    (refusal,) = tune("sft", targets, may_fail=True).record().refusal
    assert refusal.setting == "training.lora_target_modules"
    assert f"no layer '{unknown}'" in refusal.message and "c_attn, c_proj, c_fc" in refusal.message
