from tests.support.driving import choose, field, open_preset, press, type_into, until, words
from tests.support.sandboxed import PARTIAL, pretend_isolation
from workbench.sandbox.isolation import Isolation
from workbench.ui.setup.form import Form

AGREE = "Run generated code anyway"


def test_set_up_states_the_sandbox_only_while_the_reward_runs_programs(window, monkeypatch, tmp_path):
    pretend_isolation(monkeypatch, tmp_path, Isolation("landlock"))
    open_preset(window, "starter-stepcoder")
    until(lambda: "Landlock and seccomp" in words(window.setup))
    open_preset(window, "starter-ppo")
    assert "Landlock" not in words(window.setup)


def test_without_a_sandbox_the_risks_are_stated_and_a_tick_agrees_to_them(window, monkeypatch, tmp_path):
    pretend_isolation(monkeypatch, tmp_path, PARTIAL)
    open_preset(window, "starter-stepcoder")
    until(lambda: "delete your files" in words(window.setup))
    for allowed in (True, False):
        assert PARTIAL.is_allowed != allowed
        press(window.setup, AGREE)
        assert PARTIAL.is_allowed == allowed


def test_cccs_fgo_and_the_four_levels_are_switched_by_clicking(window):
    open_preset(window, "starter-stepcoder")
    for form in window.setup.findChildren(Form):
        if form.fold.isVisible():
            form.fold.click()
    type_into(field(window, "algorithm.cccs_threshold"), "0.6")
    assert window.setup.draft.resolve().experiment.algorithm.cccs_threshold == 0.6
    choose(field(window, "algorithm.curriculum"), "none")
    for key in ("algorithm.fgo", "task.reward.0.graded"):
        field(window, key).click()
    experiment = window.setup.draft.resolve().experiment
    assert (experiment.algorithm.curriculum, experiment.algorithm.fgo) == ("none", False)
    assert not experiment.task.reward[0].graded
