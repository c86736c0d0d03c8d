"""Wrappers, the check of the environment and the estimate in Set up; the action bars in playback."""

from dataclasses import replace

from tests.control.envs.test_wrappers import own
from tests.support.driving import field, open_preset, press, type_into, until, wait, words
from tests.ui.test_setup import part
from workbench.control.playback.records import Frame
from workbench.ui.behaviour.bars import bar_of
from workbench.ui.setup.form import Form

FRAME = Frame(None, 0, (), 0, ("a", "b"), value=None, reward=0, episode_return=0, fps=1)


def test_a_wrapper_is_added_with_its_arguments_and_the_preview_follows(window):
    open_preset(window, "cartpole-ppo", {"task.env": own("Meter")})
    panels = window.setup.editor.panels
    for form in panels.findChildren(Form):
        if form.isVisible():
            form.fold.click()
    type_into(field(window, "task.env_args"), 'fault = "outside"')
    press(part(window, "task.wrappers"), "Add")
    wait(0)
    type_into(field(window, "task.wrappers.0.name"), "FrameStackObservation")
    type_into(field(window, "task.wrappers.0.args"), "stack_size")
    assert "name = value" in part(window, "task.wrappers").error.text()
    type_into(field(window, "task.wrappers.0.args"), "stack_size = 3")
    assert panels.draft.value("task.wrappers") == [{"name": "FrameStackObservation", "stack_size": 3}]
    until(lambda: "a 3 × 2 array" in words(panels.preview) and "of memory" in words(panels))
    assert "outside its space" in panels.preview.findings.text()

    type_into(field(window, "algorithm.rollout_steps"), "1e12")
    until(lambda: "Lower this setting" in part(window, "algorithm.rollout_steps").error.text())


def test_each_continuous_action_is_drawn_between_its_own_bounds():
    frame = replace(FRAME, mean=(20, 1.5), spread=(5, 0.25), bounds=((10, 30), (0, 1)))
    assert [bar_of(frame, 0), bar_of(frame, 1)] == [(0.25, 0.75, "20.00 ± 5.00"), (0.98, 1, "1.00 ± 0.25")]


def test_a_masked_action_is_named_as_such():
    frame = replace(FRAME, probabilities=(1, 0), action_values=(2, float("nan")), masked=frozenset({1}))
    assert bar_of(frame, 1) == (0, 0, "not allowed")
