"""GGUF files, held to transformers by running them in llama.cpp and Ollama."""

import json
from pathlib import Path

import gguf
import pytest
import torch
import transformers
import trl
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers.models.qwen2.tokenization_qwen2 import PRETOKENIZE_REGEX

from tests.language.exporting.servers import llama_server, ollama
from tests.models.tiny_families import tiny_network
from workbench.language.exporting.gguf.file import export_gguf
from workbench.models.loading import load_model, load_renderer
from workbench.models.sources import Locator, ModelFiles
from workbench.system.errors import InputError
from workbench.training.exporting import export_run

slow = pytest.mark.slow
TEXTS = [
    "I'M sure that it's 1234567 or 3.14, isn't it?",
    "def f(x):\n\n    return  x\t+ 1  \n",
    "Größe, naïve café; 你好，世界 🙂",
]
CHATS = [
    [{"role": role, "content": f"{role} says {place}"} for place, role in enumerate(roles.split())]
    for roles in ("user", "system user", "user assistant user", "system user assistant user assistant user")
]
MARKERS = {
    "qwen2_5": ["<|im_end|>", "<|im_start|>"],
    "qwen3": ["<|im_end|>", "<|im_start|>"],
    "llama3_2": ["<|eot_id|>", "<|start_header_id|>", "<|end_header_id|>"],
    "gemma3": ["<end_of_turn>", "<start_of_turn>"],
}


def make_tokenizer(template):
    """A small one of the kind that goes with the template's family."""
    special = ["<eos>", "<bos>", "<unk>", *MARKERS[template]]
    backend = Tokenizer(models.BPE())
    if template == "gemma3":
        backend.normalizer = normalizers.Replace(" ", "▁")
        backend.train_from_iterator(
            [*TEXTS[:2], *" ".join(TEXTS[:2]).split(" ")], trainers.BpeTrainer(vocab_size=90)
        )
        learnt = json.loads(backend.to_str())["model"]
        tokens = [*special, *(f"<0x{byte:02X}>" for byte in range(256)), *learnt["vocab"]]
        merges = [tuple(pair) for pair in learnt["merges"]]
        backend.model = models.BPE(
            {token: id_ for id_, token in enumerate(tokens)}, merges, byte_fallback=True
        )
        backend.decoder = decoders.Sequence(
            [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
        )
        backend.add_special_tokens(special)
    else:
        words = PRETOKENIZE_REGEX.replace(
            r"|\p{N}|", r"|\p{N}{1,3}|" if template == "llama3_2" else r"|\p{N}|"
        )
        steps = [
            pre_tokenizers.Split(Regex(words), "isolated"),
            pre_tokenizers.ByteLevel(False, use_regex=False),
        ]
        backend.pre_tokenizer, backend.decoder = pre_tokenizers.Sequence(steps), decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(vocab_size=330, special_tokens=special, initial_alphabet=alphabet)
        backend.train_from_iterator(TEXTS, trainer)
    if not template.startswith("qwen"):
        backend.post_processor = processors.TemplateProcessing("<bos> $A", special_tokens=[("<bos>", 1)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token="<eos>", bos_token="<bos>", unk_token="<unk>"
    )
    tokenizer.chat_template = (Path(trl.__file__).parent / "chat_templates" / f"{template}.jinja").read_text()
    return tokenizer


def exported(folder, family, template, precision="f16", **changes):
    tokenizer = make_tokenizer(template)
    network = tiny_network(family, len(tokenizer) + 3, **changes)
    with torch.no_grad():
        for parameter in network.parameters():
            if parameter.dim() == 1:  # Norms and biases begin as ones and zeros, which would hide a swap.
                parameter += 0.2 * torch.randn_like(parameter)
    network.generation_config.eos_token_id = tokenizer.eos_token_id
    network.save_pretrained(folder / "source")
    tokenizer.save_pretrained(folder / "source")
    files = ModelFiles("tiny", folder / "source")
    return network, load_renderer(files), export_gguf(files, folder, "tiny", precision, False)


def largest_error(ask, network, tokens):
    """In the log-probabilities of the next token, over several beginnings of the text."""
    with torch.no_grad():
        expected = network(input_ids=torch.tensor([tokens])).logits[0].log_softmax(-1)
    errors = []
    for length in (2, len(tokens) // 2, len(tokens)):
        whole_bytes = {
            "logit_bias": [[ask("tokenize", content="x")["tokens"][-1], 100.0]],
            "cache_prompt": False,
        }
        reply = ask(
            "completion", prompt=tokens[:length], n_predict=1, temperature=0, n_probs=20, **whole_bytes
        )
        top = reply["completion_probabilities"][0]["top_logprobs"]
        errors += [abs(each["logprob"] - expected[length - 1, each["id"]]) for each in top]
    return max(errors)


GROUPED = {"num_attention_heads": 4, "num_key_value_heads": 2}
LLAMA_3 = {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
SCALED = {"rope_theta": 500.0, "original_max_position_embeddings": 64}
LOCAL = {"sliding_attention": {"rope_type": "default", "rope_theta": 100.0}}
GEMMA_4 = {
    "num_hidden_layers": 4,
    "layer_types": ["sliding_attention", "full_attention"] * 2,
    "sliding_window": 8,
    "global_head_dim": 32,
    "final_logit_softcapping": 3.0,
}
GEMMA_4_EXPERTS = {
    "enable_moe_block": True,
    "num_experts": 4,
    "top_k_experts": 2,
    "moe_intermediate_size": 16,
}
CASES = [
    ("llama", "llama3_2", GROUPED | {"rope_parameters": LLAMA_3 | SCALED}),
    ("qwen3", "qwen3", GROUPED | {"tie_word_embeddings": True}),
    (
        "gemma3",
        "gemma3",
        {
            "text_config": {
                **GROUPED,
                **{"vocab_size": 400, "hidden_size": 32, "intermediate_size": 48, "head_dim": 16},
                **{"num_hidden_layers": 7, "sliding_window": 8, "query_pre_attn_scalar": 9},
                "rope_parameters": LOCAL
                | {"full_attention": {"rope_type": "linear", "factor": 8.0, "rope_theta": 1e3}},
            }
        },
    ),
]
SLOW_CASES = [
    ("llama", "gemma3", {"attention_bias": True, "mlp_bias": True}),
    ("mistral", "llama3_2", GROUPED),
    ("qwen2", "qwen2_5", GROUPED | {"rope_parameters": SCALED | {"rope_type": "yarn", "factor": 4.0}}),
    ("qwen2_moe", "qwen2_5", {}),
    ("qwen3_moe", "qwen3", {"norm_topk_prob": True}),
    ("qwen3_5_text", "qwen3", {"linear_num_value_heads": 6}),
    ("qwen3_5_moe_text", "qwen3", {"linear_num_value_heads": 4}),
    ("gemma", "gemma3", {"num_key_value_heads": 1}),
    ("gemma2", "gemma3", {"sliding_window": 8, "attn_logit_softcapping": 2.0, "query_pre_attn_scalar": 9}),
    ("gemma3_text", "gemma3", {"sliding_window": 8}),
    ("gemma4_text", "gemma3", GEMMA_4 | {"num_kv_shared_layers": 2, "use_double_wide_mlp": True}),
    (
        "gemma4_text",
        "gemma3",
        GEMMA_4
        | GEMMA_4_EXPERTS
        | {"attention_k_eq_v": True, "num_global_key_value_heads": 1, "hidden_size_per_layer_input": 0},
    ),
]


@pytest.mark.parametrize(
    ("family", "template", "changes"), [*CASES, *(pytest.param(*case, marks=slow) for case in SLOW_CASES)]
)
def test_llama_cpp_reads_the_same_tokens_and_gives_the_same_probabilities(
    tmp_path, family, template, changes
):
    network, renderer, file = exported(tmp_path, family, template, **changes)
    tokenizer = renderer.tokenizer
    with llama_server(file) as ask:
        for text in TEXTS:
            assert ask("tokenize", content=text, add_special=True)["tokens"] == tokenizer.encode(text)
            assert (
                ask("detokenize", tokens=tokenizer.encode(text, add_special_tokens=False))["content"] == text
            )
        for chat in CHATS:
            written = ask("apply-template", messages=chat)["prompt"]
            expected = tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
            assert ask("tokenize", content=written, add_special=True)["tokens"] == expected
        assert largest_error(ask, network, tokenizer.encode(" ".join(TEXTS))) < 0.03


def test_q8_0_packs_the_matrices_whose_rows_fill_its_blocks(tmp_path):
    network, renderer, file = exported(tmp_path, "llama", "llama3_2", "q8_0")
    types = {tensor.name: tensor.tensor_type.name for tensor in gguf.GGUFReader(file).tensors}
    assert [types[f"blk.0.ffn_{part}.weight"] for part in ("up", "down", "norm")] == ["Q8_0", "F16", "F32"]
    with llama_server(file) as ask:
        assert largest_error(ask, network, renderer.tokenizer.encode(TEXTS[0])) < 0.2


@pytest.mark.parametrize(
    ("family", "changes", "cause"),
    [
        ("gpt2", {}, "family gpt2"),
        ("llama", {"hidden_act": "relu"}, "hidden_act"),
        ("llama", {"rope_parameters": {"rope_type": "dynamic", "factor": 2.0}}, "rope_parameters"),
        ("qwen3_moe", {"norm_topk_prob": False}, "norm_topk_prob"),
        ("gemma2", {"layer_types": ["full_attention", "sliding_attention"]}, "layer_types"),
    ],
)
def test_a_model_that_llama_cpp_would_compute_otherwise_is_refused(tmp_path, family, changes, cause):
    with pytest.raises(InputError, match=cause):
        exported(tmp_path, family, "qwen3", **changes)


def test_the_modelfile_stops_at_the_end_of_a_turn_and_of_a_text(tmp_path):
    exported(tmp_path, "qwen2", "qwen2_5")
    lines = (tmp_path / "Modelfile").read_text().splitlines()
    assert lines[0] == "FROM ./model-f16.gguf"
    assert [line for line in lines if "stop" in line] == [
        'PARAMETER stop "<|im_end|>"',
        'PARAMETER stop "<eos>"',
    ]


def chat_in_ollama(ask, chat, **more):
    options = {"temperature": 0, "num_predict": 24, "num_thread": 1, "num_ctx": 256}
    return ask("api/chat", model="exported", messages=chat, stream=False, options=options, **more)


def as_ollama_writes(ask, chat):
    return chat_in_ollama(ask, chat, _debug_render_only=True)["_debug_info"]["rendered_template"]


@slow
@pytest.mark.parametrize(("family", "template", "changes"), [*CASES, ("qwen2", "qwen2_5", {})])
def test_ollama_writes_each_conversation_as_the_chat_template_does(tmp_path, family, template, changes):
    _, renderer, _ = exported(tmp_path, family, template, **changes)
    with ollama(tmp_path) as ask:
        for chat in CHATS:
            written = as_ollama_writes(ask, chat)
            expected = renderer.tokenizer.apply_chat_template(
                chat, add_generation_prompt=True, tokenize=False
            )
            assert written == expected.removeprefix("<bos>")
        tokens = renderer.tokenizer.apply_chat_template(CHATS[0], add_generation_prompt=True)["input_ids"]
        assert chat_in_ollama(ask, CHATS[0])["prompt_eval_count"] == len(tokens)


@slow
def test_smollm2_writes_the_same_greedy_text_in_llama_cpp_and_ollama(store, tmp_path):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    file, model = (
        export_gguf(Locator(store).find(name), tmp_path, name, "f16", False),
        load_model(name, store),
    )
    questions = ["What is the capital of France?", "Write a Python function that adds 1234 and 56.", "Hi!"]
    with llama_server(file) as llama, ollama(tmp_path) as ask:
        for question in questions:
            prompt, chat = model.renderer.prompt_ids(question), [{"role": "user", "content": question}]
            written = model.network.generate(torch.tensor([prompt]), max_new_tokens=24, do_sample=False)
            expected = model.renderer.decode(written[0, len(prompt) :].tolist())
            reply = llama("v1/chat/completions", messages=chat, max_tokens=24, temperature=0)
            assert reply["choices"][0]["message"]["content"] == expected
            assert chat_in_ollama(ask, chat)["message"]["content"] == expected


@pytest.mark.parametrize(
    "template", ["qwen3", pytest.param("gemma3", marks=slow), pytest.param("llama3_2", marks=slow)]
)
@pytest.mark.parametrize("server", ["llama.cpp", pytest.param("ollama", marks=slow)])
def test_a_runs_system_prompt_and_template_arguments_reach_the_server(tune, tmp_path, template, server):
    system = 'Say "yes" or {{ no }}, and don\'t write """\nor \\n. 谢谢'
    arguments = {"enable_thinking": False} if template == "qwen3" else {}
    tokenizer = exported(tmp_path, "llama", template)[1].tokenizer
    changes = {
        "task.model": str(tmp_path / "source"),
        "task.system_prompt": system,
        "task.template_args": arguments,
    }
    export_run(tune("sft", changes | {"training.steps": 1}), out := tmp_path / "out", form="gguf-f16")
    with ollama(out) if server == "ollama" else llama_server(out / "model-f16.gguf") as ask:
        for chat in CHATS:
            whole = chat if chat[0]["role"] == "system" else [{"role": "system", "content": system}, *chat]
            expected = tokenizer.apply_chat_template(
                whole, add_generation_prompt=True, tokenize=False, **arguments
            )
            written = (
                as_ollama_writes(ask, chat)
                if server == "ollama"
                else ask("apply-template", messages=chat)["prompt"]
            )
            assert written == expected.removeprefix("<bos>")
