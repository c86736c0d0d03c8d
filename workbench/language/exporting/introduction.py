"""The top of an exported model's card: what the Hugging Face hub reads, and how to use the model."""

from huggingface_hub import ModelCardData

from workbench.models.sources import ModelFiles
from workbench.training.model_card import as_markdown

_GENERATE = """\
```python
from transformers import pipeline

generate = pipeline("text-generation", "PATH_OF_THIS_FOLDER")
print(generate({prompt}, max_new_tokens=200))
```

It was loaded again and compared with its checkpoint on a sample text. The KL between them is
{distance:.1g} nats a token.
"""
_SCORE = """\
This is a reward model for `AutoModelForSequenceClassification`. Its one logit is the score of a whole text.
It was loaded again, and gave its checkpoint's score on a sample text.
"""
_GGUF = """\
```sh
ollama create my-model -f Modelfile
llama-server -m {file}
```
"""


def pretrained_usage(files: ModelFiles, is_chat: bool, distance: float) -> str:
    prompt = '[{"role": "user", "content": "Hello"}]' if is_chat else '"Hello"'
    return _SCORE if files.is_scorer else _GENERATE.format(prompt=prompt, distance=abs(distance))


def gguf_usage(file: str) -> str:
    return _GGUF.format(file=file)


def introduction(name: str, files: ModelFiles, base: str | None, library: str, usage: str) -> str:
    """`base` is the hub id of the model that training began from, if it has one."""
    task = "text-classification" if files.is_scorer else "text-generation"
    data = ModelCardData(base_model=base, library_name=library, pipeline_tag=task, tags=["rl-workbench"])
    licence = "The licences of the model and the data that it was trained from still apply."
    return f"---\n{data.to_yaml()}\n---\n\n# {as_markdown(name)}\n\n{usage}\n{licence}\n"
