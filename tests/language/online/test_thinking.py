import pytest

from workbench.data.rows import QaRow
from workbench.language.episodes import Start
from workbench.language.generation.thinking import sampled_attempt
from workbench.models.rendering import Renderer
from workbench.models.starter import train_tokenizer
from workbench.rewards.verifiers.answers import Numeric


@pytest.mark.parametrize(("opens", "closes"), [("<think>", "</think>"), ("[THINK]", "[/THINK]")])
@pytest.mark.parametrize("is_special", [False, True])
def test_a_thought_that_the_template_opened_is_no_answer(opens, closes, is_special):
    tokenizer = train_tokenizer()
    tokenizer.add_tokens([opens, closes], special_tokens=is_special)
    tokenizer.chat_template = (
        "{% for m in messages %}{{ m.role }}: {{ m.content }}{{ eos_token }}{% endfor %}"
        "{% if add_generation_prompt %}assistant: " + opens + "\n{% endif %}"
    )
    renderer, row = Renderer(tokenizer), QaRow("What is 6 times 7?", ("42",))
    responses = ("Maybe 42", f"The answer is 42.{closes}No idea", f"The answer is 41.{closes}It is 42")
    attempts = [
        sampled_attempt(renderer, Start(row, renderer.prompt_ids(row.prompt)), tokens, (0, 1))
        for tokens in tokenizer(list(responses), add_special_tokens=False)["input_ids"]
    ]
    assert [score.total for score in Numeric()(attempts)] == [0, 0, 1]
