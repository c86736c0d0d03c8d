"""Writing a model as a GGUF file, with an Ollama Modelfile beside it."""

import re
from pathlib import Path

import gguf
import torch
import transformers

from workbench.language.exporting.gguf.architectures import Value, architecture_of, settings_of
from workbench.language.exporting.gguf.modelfile import modelfile
from workbench.language.exporting.gguf.tensors import tensors_of
from workbench.language.exporting.gguf.vocabulary import add_vocabulary
from workbench.language.exporting.rounding import round_without_bias
from workbench.models.loading import load_renderer, read_network
from workbench.models.sources import ModelFiles
from workbench.system.errors import InputError, writing

_FILE_TYPES = {"f16": gguf.LlamaFileType.MOSTLY_F16, "q8_0": gguf.LlamaFileType.MOSTLY_Q8_0}
_Q8 = gguf.GGMLQuantizationType.Q8_0
_NEEDS_FP32 = re.compile(r"ffn_gate_inp|ssm_conv1d")


def export_gguf(files: ModelFiles, folder: Path, name: str, precision: str, trust_remote_code: bool) -> Path:
    if files.is_scorer:
        raise InputError("GGUF is for models that write text. Export a reward model as safetensors.")
    renderer = load_renderer(files, trust_remote_code, setting="")
    config = transformers.AutoConfig.from_pretrained(files.weights, trust_remote_code=trust_remote_code)
    architecture = architecture_of(config.get_text_config().model_type)
    path = folder / f"model-{precision}.gguf"
    instructions = modelfile(path.name, renderer)

    network = read_network(files, "causal", trust_remote_code, setting="")
    writer = gguf.GGUFWriter(path, architecture.name)
    writer.add_name(name)
    writer.add_file_type(_FILE_TYPES[precision])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    for key, value in settings_of(network.get_decoder(), architecture).items():
        _add_setting(writer, f"{architecture.name}.{key}", value)
    add_vocabulary(writer, renderer, network.get_input_embeddings().num_embeddings)
    generator = torch.Generator().manual_seed(0)
    for key, weights in tensors_of(network, architecture):
        _add_tensor(writer, key, weights.contiguous(), precision, generator)

    with writing(path):
        try:
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()
        finally:
            writer.close()
        (folder / "Modelfile").write_text(instructions, encoding="utf-8", newline="\n")
    return path


def _add_setting(writer: gguf.GGUFWriter, key: str, value: Value) -> None:
    if type(value) is int:  # The library would make it signed, which llama.cpp refuses.
        writer.add_uint32(key, value)
    else:
        writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))


def _add_tensor(
    writer: gguf.GGUFWriter, key: str, weights: torch.Tensor, precision: str, generator: torch.Generator
) -> None:
    """q8_0 packs each row in blocks of 32, so a matrix of another width stays in 16 bits."""
    if not weights.isfinite().all():
        raise InputError("This checkpoint has weights that are not finite. Export an earlier one.")
    if weights.dim() < 2 or _NEEDS_FP32.search(key):
        writer.add_tensor(key, weights.numpy())
    elif precision == "q8_0" and weights.shape[-1] % gguf.GGML_QUANT_SIZES[_Q8][0] == 0:
        writer.add_tensor(key, gguf.quantize(weights.numpy(), _Q8), raw_dtype=_Q8)
    else:
        writer.add_tensor(key, round_without_bias(weights, torch.float16, generator).numpy())
