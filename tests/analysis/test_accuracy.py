import pytest

from workbench.analysis.accuracy import accuracy_context, accuracy_metrics, grouped_accuracy


def test_six_right_of_six_is_given_with_its_interval_count_and_length_baseline():
    summary = accuracy_metrics("eval/accuracy", 1.0, 6) | {"eval/length_baseline": 5 / 6}
    assert (
        accuracy_context(summary, "eval/accuracy") == "95% interval 0.61 to 1.00, n = 6; by length alone 0.83"
    )
    assert accuracy_context(summary, "eval/loss") == ""


def test_each_difficulty_has_its_own_count():
    metrics = accuracy_metrics("eval/accuracy", 0.5, 10) | accuracy_metrics("eval/accuracy/hard", 0.0, 3)
    assert metrics["eval/accuracy_count/hard"] == 3
    assert accuracy_context(metrics, "eval/accuracy/hard") == "95% interval 0.00 to 0.56, n = 3"


def test_tokens_that_are_right_or_wrong_by_whole_rows_count_as_those_rows_do():
    tokens = grouped_accuracy("eval/accuracy", [100, 0] * 10, [100] * 20)
    rows = accuracy_metrics("eval/accuracy", 0.5, 20)
    assert tokens["eval/accuracy_count"] == 2000
    assert tokens["eval/accuracy_low"] == pytest.approx(rows["eval/accuracy_low"], abs=0.01)
