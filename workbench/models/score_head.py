"""A score head for any decoder. This file is copied into exports, so it imports nothing of the project."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel
from transformers.modeling_outputs import SequenceClassifierOutput


class ScoreHead(nn.Module):
    """Comes before a family's `PreTrainedModel` among the bases. It reads the last unmasked token."""

    def __init__(self: Any, config: Any) -> None:
        super().__init__(config)
        setattr(self, self.base_model_prefix, AutoModel.from_config(config))
        self.score = nn.Linear(config.get_text_config().hidden_size, 1, bias=False)
        self.post_init()

    @classmethod
    def is_custom_code(cls) -> bool:
        """For custom code, transformers leaves some buffers unset, such as Falcon-H1's multipliers."""
        return False

    def forward(self: Any, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> Any:
        real = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        states = self.base_model(input_ids=input_ids, attention_mask=real, use_cache=False).last_hidden_state
        last = real.cumsum(dim=1).argmax(dim=1)
        return SequenceClassifierOutput(logits=self.score(states[torch.arange(len(last)), last]))
