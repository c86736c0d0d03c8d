"""QLoRA. Whatever uses a checkpoint must use the rounded weights that its adapter was trained on."""

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from tests.jobs.resuming.breaking import assert_same, broken_off, notices, resume
from tests.jobs.resuming.test_language import ALGORITHMS
from workbench.evaluation.chat.answers import answer
from workbench.evaluation.chat.records import ChatModel, Question
from workbench.experiment.validation import validate
from workbench.language import family
from workbench.models.four_bit import FourBitLinear, held_in_four_bits
from workbench.models.loading import load_model, load_network, read_adapter_base, read_network
from workbench.models.networks import fast_paths
from workbench.models.sources import Locator
from workbench.system.errors import InputError

QLORA = {"training.load_in_4bit": True}
TEXT = torch.tensor([[5, 80, 300, 41, 7, 120]])
# Appendix E of the QLoRA paper.
NF4 = torch.tensor(
    [
        -1,
        -0.6961928,
        -0.5250731,
        -0.3949175,
        -0.2844414,
        -0.1847734,
        -0.0910500,
        0,
        0.0795803,
        0.1609302,
        0.2461123,
        0.3379152,
        0.4407098,
        0.5626170,
        0.7229568,
        1,
    ]
)


def rounded(weight):
    blocks = weight.reshape(-1, 64)
    scales = blocks.abs().amax(dim=1, keepdim=True)
    return (NF4[((blocks / scales)[..., None] - NF4).abs().argmin(-1)] * scales).view(weight.shape)


def by_hand(base, *runs):
    """Plain transformers, with each layer rounded once and each run's adapter added."""
    network = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32).eval()
    adapters = [load_file(run.checkpoints().find().path / "adapter_model.safetensors") for run in runs]
    for name, layer in network.named_modules():
        if f"base_model.model.{name}.lora_A.weight" in adapters[0]:
            weight = layer.weight.data if isinstance(layer, torch.nn.Linear) else layer.weight.data.T
            weight.copy_(rounded(weight))
            for adapter in adapters:
                down, up = (adapter[f"base_model.model.{name}.lora_{side}.weight"] for side in "AB")
                weight += 2 * up @ down
    return network


def assert_alike(first, second, atol=1e-4):
    torch.testing.assert_close(first(TEXT).logits.float(), second(TEXT).logits.float(), atol=atol, rtol=0)


@pytest.mark.parametrize("inputs", [32, 96, 128])
def test_a_layer_multiplies_by_its_nf4_weights_forwards_and_backwards_also_after_sampling(inputs):
    torch.manual_seed(0)
    plain, x = torch.nn.Linear(inputs, 64), torch.randn(3, inputs, requires_grad=True)
    layer, weight = FourBitLinear(plain).eval(), rounded(plain.weight.detach())
    with torch.no_grad():
        torch.testing.assert_close(layer(x), x @ weight.T + plain.bias)
    layer(x).sum().backward()
    torch.testing.assert_close(x.grad, weight.sum(0).expand(3, -1))
    assert layer.packed.nbytes == inputs * 64 / 2


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_trains_each_adapter_and_its_checkpoint_scores_the_same_again(
    train, experiment, name
):
    (run,) = train(
        experiment(name, QLORA | {"training.steps": 2, "training.gradient_checkpointing": name == "dpo"})
    )
    checkpoint, curves = run.checkpoints().find(), run.curves()
    adapter = load_file(checkpoint.path / "adapter_model.safetensors")
    assert "held in four bits" in notices(run) and "merged export" not in notices(run)
    assert all(weights.any() and weights.dtype == torch.float32 for weights in adapter.values())
    for metric in {"reward/chosen", "eval/kl"} & curves.keys():  # The reference is the same rounded base.
        assert curves[metric].values[0] == pytest.approx(0, abs=1e-6)
    again = family.evaluate(run, checkpoint, None)
    assert again == pytest.approx({metric: curves[metric].values[-1] for metric in again}, abs=1e-4)


def test_chat_the_next_stages_and_the_export_have_the_weights_that_were_trained(
    tune, make_tiny_model, store, workbench, tmp_path
):
    base = make_tiny_model("llama")
    AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16).save_pretrained(base)
    first = tune("sft", QLORA | {"task.model": str(base)})
    second = tune("sft", QLORA | {"task.model": first.id})
    assert second.curves()["eval/loss"].values[0] == pytest.approx(
        first.record().summary["eval/loss"], abs=1e-5
    )
    files, expected = Locator(store).find(second.id), by_hand(base, first, second)
    chat = load_model(second.id, store).network
    assert (
        len(held_in_four_bits(chat)) == 14
        and fast_paths(chat).packing
        and fast_paths(chat).caching == "slots"
    )
    assert_alike(chat, expected)
    assert_alike(read_network(files, "causal"), expected)
    assert_alike(read_adapter_base(files, "causal"), by_hand(base, first))

    scorer = Locator(store).find(tune("reward-model", QLORA | {"task.model": second.id}).id)
    assert_alike(load_network(scorer, "score"), read_network(scorer, "score"))

    assert workbench("export", second.id, tmp_path / "merged")[0] == 0
    exported = AutoModelForCausalLM.from_pretrained(tmp_path / "merged", dtype=torch.float32)
    assert_alike(exported, expected, atol=0.05)  # It is in bf16, as the source is.


def test_a_run_in_bf16_resumes_exactly_and_cannot_change_its_weights_format(train, experiment):
    document = experiment("dpo", QLORA | {"training.steps": 3, "training.precision": "bf16"})
    with broken_off(2):
        (run,) = train(document, may_fail=True)
    with pytest.raises(InputError, match="another experiment"):
        resume([run], {"training.load_in_4bit": False})
    assert_same(*resume([run]), *train(document))


def test_rounding_a_merged_export_again_gets_a_notice(tune, workbench, tmp_path):
    first = tune("sft", QLORA | {"training.steps": 1, "algorithm.learning_rate": 1e-4})
    assert workbench("export", first.id, tmp_path / "merged")[0] == 0
    second = tune("sft", QLORA | {"training.steps": 1, "task.model": str(tmp_path / "merged")})
    assert "Rounding it again undoes" in notices(second)


def test_four_bits_imply_lora_unless_that_is_turned_off():
    document = {"task": {"kind": "language"}, "training": {"load_in_4bit": True}}
    assert validate(document).training.lora
    with pytest.raises(InputError, match="Turn on LoRA"):
        validate(document | {"training": {"load_in_4bit": True, "lora": False}})


@pytest.mark.slow
def test_smollm2_trains_resumes_chats_and_exports_in_four_bits(tune, store, workbench, tmp_path):
    changes = {"task.model": "HuggingFaceTB/SmolLM2-135M-Instruct", "task.system_prompt": "Answer briefly."}
    changes |= {"training.steps": 4, "training.precision": "auto", "algorithm.learning_rate": 1e-3}
    with broken_off(2):
        run = tune("sft", QLORA | changes | {"algorithm.sample_prompts": 1}, may_fail=True)
    losses = resume([run])[0].curves()["eval/loss"].values
    assert run.record().status == "finished" and losses[-1] < losses[0] - 0.5, (losses, run.log_tail())
    prompt = "How do I fix my bike?"
    *_, said = answer(
        store.folder, ChatModel(run.id), Question(prompt, temperature=0, max_new_tokens=8, seed=0)
    )
    assert workbench("export", run.id, tmp_path / "merged")[0] == 0
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "merged")
    exported = AutoModelForCausalLM.from_pretrained(tmp_path / "merged", dtype=torch.float32)
    asked = tokenizer.apply_chat_template(
        [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
    )
    written = exported.generate(**asked, max_new_tokens=8, do_sample=False)[0, asked["input_ids"].shape[1] :]
    assert tokenizer.decode(written, skip_special_tokens=True) == said.text != ""
