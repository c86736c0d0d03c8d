"""The forms in which each kind of run can be exported."""

from typing import Literal

from workbench.system.translation import marked

ExportForm = Literal["safetensors", "adapter", "gguf-f16", "gguf-q8_0", "torch", "onnx"]

EXPORT_FORMS: dict[str, dict[ExportForm, str]] = {
    "language": {
        "safetensors": marked("Whole model…"),
        "adapter": marked("LoRA adapter only…"),
        "gguf-f16": marked("GGUF for Ollama and llama.cpp, 16 bits…"),
        "gguf-q8_0": marked("GGUF for Ollama and llama.cpp, 8 bits…"),
    },
    "control": {"torch": marked("PyTorch module…"), "onnx": marked("ONNX…")},
    "game": {"torch": marked("PyTorch module…"), "onnx": marked("ONNX…")},
}
"""With their titles. The first of each kind is its default."""
