"""What the Data page and the Playground ask of a model."""

import math

import numpy as np
import pytest
from transformers import AutoModelForCausalLM, AutoTokenizer

from workbench.data.prompting import Prompting
from workbench.data.rows import PreferenceRow, TextRow
from workbench.data.source import DataSource
from workbench.evaluation.chat.answers import answer
from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel, Question
from workbench.evaluation.reward_model.report import RewardReport, ScoredPair, calibrate
from workbench.evaluation.reward_model.scores import score_pairs
from workbench.models.token_view import cached_renderer, count_tokens, view_row
from workbench.training.exporting import export_run


def marked(pieces, use):
    return "".join(piece.text for piece in pieces if piece.use == use)


def test_a_row_shows_its_answer_and_end_token_as_trained_and_chinese_whole(tiny_gpt2, store):
    view = view_row(store.folder, str(tiny_gpt2), Prompting(), 64, TextRow("你好吗？", "我很好"))
    assert (marked(view.prompt, "read"), marked(view.prompt, "trained")) == ("你好吗？", "")
    pieces = [(piece.text, piece.use, piece.tokens) for piece in view.responses["completion"]]
    assert pieces == [*((character, "trained", 3) for character in "我很好"), ("<|end|>", "trained", 1)]


def test_a_long_row_shows_exactly_what_is_cut(tiny_gpt2, store):
    row = PreferenceRow("1234567890" * 2, "0987654321", "5")  # this tokenizer spells digits one by one
    view = view_row(store.folder, str(tiny_gpt2), Prompting(), 16, row)
    assert (marked(view.prompt, "cut"), marked(view.prompt, "read")) == ("890123", "12345674567890")
    chosen = view.responses["chosen"]
    assert (marked(chosen, "trained"), marked(chosen, "cut")) == (" 0", "987654321<|end|>")
    assert marked(view.responses["rejected"], "trained") == " 5"


def test_a_prompt_is_cut_to_the_models_context_less_the_room_for_a_response(tiny_gpt2, store, write_rows):
    source = DataSource(write_rows([{"prompt": "7" * 600}]), "prompt")
    *_, last = count_tokens(store.folder, str(tiny_gpt2), Prompting(), 4096, source, "", room=12)
    assert (last.counts.limit, last.counts.tokens_cut) == (500, 100)


def test_token_counts_report_what_is_cut_and_pairs_that_become_identical(tiny_gpt2, store, write_rows):
    texts = [("1", "2", "3"), ("1234567890", "0987654321", "5"), ("1", "7" * 16 + "1", "7" * 16 + "2")]
    rows = write_rows([dict(zip(("prompt", "chosen", "rejected"), row, strict=True)) for row in texts])
    reports = list(
        count_tokens(store.folder, str(tiny_gpt2), Prompting(), 16, DataSource(rows, "preference"), "")
    )
    counts = reports[-1].counts
    assert counts.lengths == {4: 1, 22: 1, 20: 1}
    assert (counts.quantile(0.5), counts.quantile(1)) == (20, 22)
    assert (counts.rows_cut, counts.prompts_cut, counts.responses_cut, counts.tokens_cut) == (1, 0, 1, 6)
    assert [row.number for each in reports for row in each.cut] == [2]
    problems = [(problem.row, problem.category) for each in reports for problem in each.problems]
    assert problems == [(3, "identical once cut to 16 tokens")]


@pytest.mark.parametrize("lora", [False, True])
def test_greedy_output_is_the_same_in_the_playground_and_after_export(tune, tiny_gpt2, store, tmp_path, lora):
    run = tune("sft", {"training.lora": lora, "algorithm.learning_rate": 0.03})
    question = Question("How do I fix my bike?", max_new_tokens=12)

    def text(chat_model):
        return list(answer(store.folder, chat_model, question))[-1].text

    export_run(run, tmp_path / "out")
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "out")
    prompt = tokenizer(question.prompt, return_tensors="pt")
    output = AutoModelForCausalLM.from_pretrained(tmp_path / "out").generate(**prompt, max_new_tokens=12)
    assert text(ChatModel(run.id)) == tokenizer.decode(
        output[0, prompt.input_ids.shape[1] :], skip_special_tokens=True
    )
    assert (
        text(ChatModel(run.id, BEFORE_TRAINING)) == text(ChatModel(str(tiny_gpt2))) != text(ChatModel(run.id))
    )


def test_an_answer_grows_token_by_token_and_an_overlong_prompt_is_cut_and_counted(tiny_gpt2, store):
    question = Question("7" * 600, temperature=1, max_new_tokens=5)
    answers = list(answer(store.folder, ChatModel(str(tiny_gpt2)), question))
    assert [each.tokens for each in answers] == [1, 2, 3, 4, 5]
    assert len(cached_renderer(store.folder, str(tiny_gpt2), Prompting()).prompt_ids(question.prompt)) == 600
    assert answers[-1].prompt_tokens_cut == 600 - (512 - 5)


def test_the_report_agrees_with_the_runs_own_evaluation_and_takes_other_pairs(tune, write_rows):
    run = tune("reward-model")
    report = RewardReport.of([pair for pairs, _ in score_pairs(run, "last", "", False) for pair in pairs])
    summary = run.record().summary
    assert report.accuracy == summary["eval/accuracy"]
    assert report.margins.mean() == pytest.approx(summary["eval/margin"], abs=1e-5)
    others = write_rows([{"prompt": f"p{i}", "chosen": "a", "rejected": "b"} for i in range(20)])
    assert [(len(pairs), done) for pairs, done in score_pairs(run, "last", others, False)] == [
        (16, 0.8),
        (4, 1),
    ]


def test_calibration_and_length_bias_match_hand_computed_values():
    sure, unsure = math.log(19), math.log(3)  # confidence 0.95 and 0.75
    pairs = [("long", "a", sure), ("long", "a", sure), ("a", "long", -sure), ("a", "long", unsure)]
    report = RewardReport.of([ScoredPair(PreferenceRow("p", c, r), margin, 0) for c, r, margin in pairs])
    assert [(b.confidence, b.accuracy, b.pairs) for b in report.calibration] == [
        (pytest.approx(0.75), 1, 1),
        (pytest.approx(0.95), pytest.approx(2 / 3), 3),
    ]
    assert report.calibration_error == pytest.approx((0.25 + 3 * (0.95 - 2 / 3)) / 4)
    assert (report.accuracy, report.model_prefers_longer, report.labels_prefer_longer) == (0.75, 0.75, 0.5)
    assert "cannot be told from chance" in report.verdict()[0]


def test_scores_that_follow_bradley_terry_are_found_calibrated():
    random = np.random.default_rng(0)
    gaps = random.normal(0, 2, 50_000)
    first_wins = random.random(len(gaps)) < 1 / (1 + np.exp(-gaps))
    margins = np.where(first_wins, gaps, -gaps)
    assert max(abs(b.confidence - b.accuracy) for b in calibrate(margins)) < 0.015
    assert min(b.confidence - b.accuracy for b in calibrate(3 * margins)) > 0.03
