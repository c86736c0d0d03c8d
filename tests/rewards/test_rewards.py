import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForSequenceClassification, BertConfig, GPT2Config, GPT2LMHeadModel

from workbench.experiment.validation import validate
from workbench.models.starter import train_tokenizer
from workbench.rewards.loading import check_reward, load_reward
from workbench.rewards.rules import Keywords, Length
from workbench.rewards.scores import Attempt, mean_parts
from workbench.system.errors import InputError

LABELS = {0: "NEGATIVE", 1: "NEUTRAL", 2: "POSITIVE"}
TEXTS = [
    Attempt("Well", " yes"),
    Attempt("Why not?", " It is a much longer text."),
    Attempt("Well", " not"),
    Attempt("", ""),
]


def parts(reward):
    return validate(
        {"task": {"kind": "language", "reward": reward}, "algorithm": {"name": "ppo"}}
    ).task.reward


@pytest.fixture
def score(store):
    def score(reward, attempts):
        check_reward(parts(reward), store, attempts[0])
        return load_reward(parts(reward), store, torch.device("cpu"))(attempts)

    return score


@pytest.fixture
def function(tmp_path):
    """`function(source)` is the name of its function `f`."""

    def write(source):
        file = tmp_path / f"reward_{tmp_path.name}.py"
        file.write_text(source)
        return f"{file}:f"

    return write


@pytest.fixture(scope="module", params=["encoder", "decoder without a padding token"])
def classifier(request, tmp_path_factory):
    tokenizer, folder = train_tokenizer(), tmp_path_factory.mktemp("classifier")
    shared = {"vocab_size": len(tokenizer), "id2label": LABELS, "initializer_range": 0.5}
    shared |= {
        "hidden_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 32,
    }
    config = (
        BertConfig(intermediate_size=16, **shared) if request.param == "encoder" else GPT2Config(**shared)
    )
    torch.manual_seed(0)
    network = AutoModelForSequenceClassification.from_config(config).eval()
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(
        folder
    ), lambda text: network(torch.tensor([tokenizer.encode(text)])).logits[0].softmax(0).tolist()


@pytest.mark.parametrize(
    ("keywords", "response", "expected"),
    [
        (["helpful", "accurate", "clear"], "A CLEAR, helpful plan.", 2 / 3),
        (["helpful", "clear"], "clear clear clear", 1 / 2),
        (["helpful", "clear"], "Unclear and unhelpful, clearly.", 0),
        (["thank you", "c++", ".*"], "Thank\nyou for c++", 2 / 3),
        (["清楚", "gpu"], "解释得很清楚的GPU用法", 1),
        (["clear", "Clear", ""], "clear", 1),
    ],
)
def test_keywords_count_once_each_as_whole_words(keywords, response, expected):
    assert Keywords(keywords)([Attempt("helpful", response)])[0].total == pytest.approx(expected)


def test_length_peaks_at_its_target():
    scores = Length(10)([Attempt("", "x" * length) for length in (0, 5, 10, 20)])
    assert [score.total for score in scores] == [0, 0.5, 1, 0.5]


@given(st.lists(st.text(min_size=1).filter(str.split), min_size=1), st.text())
def test_any_keywords_score_any_text_between_0_and_1_and_their_own_list_1(keywords, text):
    any_text, own = Keywords(keywords)([Attempt("", text), Attempt("", " ".join(keywords))])
    assert 0 <= any_text.total <= own.total == 1


def test_a_sum_weights_its_parts_and_logs_each_before_its_weight(score):
    reward = [{"keywords": "yes", "weight": 2}, {"keywords": ["no"], "weight": -1}, {"target_length": 12}]
    scores = score(reward, [Attempt("", "yes no"), Attempt("", "yes")])
    assert [each.total for each in scores] == [2 - 1 + 0.5, 2 + 0.25]
    assert mean_parts(scores, "") == {"keywords": 1, "keywords-2": 0.5, "length": 0.375}


@pytest.mark.parametrize(
    ("reward", "kind"),
    [
        ("length", "length"),
        ("my_rewards.py:polite", "function"),
        (r"C:\rewards.py:polite", "function"),
        ("20260102-030405-abc123", "reward-model"),
        ("owner/some-classifier", "classifier"),
        ({"model": "owner/name", "label": "joy"}, "classifier"),
    ],
)
def test_a_bare_string_or_table_is_one_part_of_the_plain_kind(reward, kind):
    assert [part.kind for part in parts(reward)] == [kind]


@pytest.mark.parametrize(
    ("reward", "setting", "words"),
    [
        ("keyword", "task.reward.0.kind", "Did you mean 'keywords'"),
        ({"keywords": []}, "task.reward.0.keywords", "at least one"),
        (["length", "classifier"], "task.reward.1.model", "hub id"),
        ({"function": "rewards.py"}, "task.reward.0.function", "file.py:name"),
        ("missing.py:f", "task.reward.0.function", "no file"),
        ("reward-model", "task.reward.0.run", "No reward model"),
        ("20260102-030405-abc123", "task.reward.0.run", "no model folder or run"),
    ],
)
def test_a_reward_that_cannot_work_is_refused_beside_its_setting(score, reward, setting, words):
    with pytest.raises(InputError, match=words) as refusal:
        score(reward, TEXTS)
    assert refusal.value.problems[0].setting == setting


def test_a_function_gets_what_it_names_and_its_extra_numbers_are_logged(score, function):
    name = function(
        "def f(response, gold, bonus=2): return dict(score=bonus, right=response == gold, note='hi')"
    )
    (result,) = score(name, [Attempt("1 + 1", "2", {"gold": "2", "other": 0})])
    assert (result.total, result.parts) == (2, {"function": 2, "function/right": 1})


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(response): return 1 / 0", "ZeroDivisionError.*' yes'"),
        ("def f(response): return float('nan')", "returned nan"),
        ("def f(response): return '1'", "returned '1'"),
        ("def f(response): pass", "returned None"),
        ("def f(reply): return 1", "takes 'reply'.*prompt, response"),
        ("def f(completions): return [1]", "returned .1. for 4 responses"),
        ("def g(response): return 1", "no function 'f'"),
    ],
)
def test_a_faulty_function_is_named_with_its_fault(score, function, source, words):
    with pytest.raises(InputError, match=words):
        score(function(source), TEXTS)


def test_a_classifier_gives_its_labels_probability_or_log_odds(score, classifier):
    folder, probabilities = classifier
    whole, response = probabilities("Well yes"), probabilities(" yes")
    (positive,) = score(folder, TEXTS[:1])
    assert positive.total == pytest.approx(whole[2], abs=1e-6)
    assert positive.parts["classifier/share"] == (max(whole) == whole[2])
    (neutral,) = score(
        {"model": folder, "label": "neutral", "output": "log-odds", "reads_prompt": False}, TEXTS[:1]
    )
    assert neutral.total == pytest.approx(math.log(response[1] / (1 - response[1])), abs=1e-4)


def test_a_classifier_scores_a_text_the_same_alone_and_in_any_batch(score, classifier):
    attempts = [*TEXTS, Attempt("far too long " * 50, "end")]
    together = [each.total for each in score(classifier[0], attempts)]
    assert together == pytest.approx([score(classifier[0], [each])[0].total for each in attempts], abs=1e-6)
    assert len(set(together)) == len(attempts)


def test_a_reward_model_is_scored_through_its_chat_template(score, tmp_path):
    tokenizer = train_tokenizer()
    tokenizer.chat_template = (
        "{% for m in messages %}[{{ m.role }}] {{ m.content }}{{ eos_token }}\n{% endfor %}"
    )
    config = GPT2Config(vocab_size=len(tokenizer), n_embd=8, n_head=1, n_layer=1, num_labels=1)
    network = AutoModelForSequenceClassification.from_config(config).eval()
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    scores = score({"model": str(tmp_path), "output": "log-odds"}, TEXTS)
    for attempt, found in zip(TEXTS, scores, strict=True):
        chat = [
            {"role": "user", "content": attempt.prompt},
            {"role": "assistant", "content": attempt.response},
        ]
        expected = network(**tokenizer.apply_chat_template(chat, return_tensors="pt")).logits.item()
        assert found.total == pytest.approx(expected, abs=1e-6)


def test_an_unknown_label_or_a_model_that_classifies_nothing_is_refused(score, classifier, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'POSITIVE'"):
        score({"model": classifier[0], "label": "positiv"}, TEXTS)
    GPT2LMHeadModel(GPT2Config(n_embd=4, n_head=1, n_layer=1, vocab_size=8)).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="not a text classifier"):
        score(str(tmp_path), TEXTS)
