"""One Q-learning update written out: in words, and as the equation with its numbers put in."""

from workbench.control.worked_table import GOAL, WorkedUpdate
from workbench.system.translation import marked, tr

ARROWS = "←↓→↑"
RULE = r"Q(s, a) & \leftarrow Q(s, a) + \alpha\,[\,r + \gamma\,\max_{a'}\,Q(s', a') - Q(s, a)\,]"

_DIRECTIONS = ("left", "down", "right", "up")
_MOVED = (
    marked("From {state}, the agent moved left."),
    marked("From {state}, the agent moved down."),
    marked("From {state}, the agent moved right."),
    marked("From {state}, the agent moved up."),
)
_DECIMALS = 3


def figure(value: float, decimals: int = _DECIMALS) -> str:
    """With a real minus sign, and never minus zero."""
    return f"{round(value, decimals) + 0.0:g}".replace("-", "−")


def worked_lines(update: WorkedUpdate) -> list[str]:
    """The rule, the same with numbers, and the result."""
    value, best = update.value, max(update.next_values, default=0.0)
    entry = rf"Q(\mathrm{{{update.state.name}}}, \mathrm{{{_DIRECTIONS[update.action]}}})"
    rate, old, reward = _tex(update.rate), _tex(value), _tex(update.reward)
    inside = rf"{reward} + {_tex(update.gamma)} \times {_term(best)} - {_term(value)}"
    error, result = update.result.error, update.result.value
    return [
        RULE,
        rf"{entry} & \leftarrow {old} + {rate} \times [\,{inside}\,]",
        rf"& {_equals(value, best, error)} {old} + {rate} \times {_term(error)} "
        rf"{_equals(value, error, result)} {_tex(result, bold=True)}",
    ]


def narration(update: WorkedUpdate) -> str:
    sentences = [tr(_MOVED[update.action], state=update.state.name)]
    if not update.is_greedy:
        sentences.append(tr("That was not its best action, so it was exploring."))
    reward = figure(update.reward)
    if update.next_state == GOAL:
        sentences.append(tr("It reached the goal, for a reward of {reward}.", reward=reward))
    elif update.ends_episode:
        sentences.append(tr("It fell into the hole, for a reward of {reward}.", reward=reward))
    elif update.next_state == update.state:
        sentences.append(tr("It hit the edge and stayed there, for a reward of {reward}.", reward=reward))
    else:
        name = update.next_state.name
        sentences.append(tr("It reached {state}, for a reward of {reward}.", state=name, reward=reward))
    if update.ends_episode:
        sentences.append(tr("The episode is over, so the next value counts as 0."))
    else:
        best = figure(max(update.next_values))
        sentences.append(tr("The best value there was {value}.", value=best))
    return " ".join(sentences)


def _tex(value: float, bold: bool = False) -> str:
    """The braces keep a sign from being spaced as a subtraction."""
    digits = figure(value).removeprefix("−")
    return ("{-}" if round(value, _DECIMALS) < 0 else "") + (rf"\mathbf{{{digits}}}" if bold else digits)


def _term(value: float) -> str:
    return f"({_tex(value)})" if round(value, _DECIMALS) < 0 else _tex(value)


def _equals(*values: float) -> str:
    """A rounded number makes an equality approximate."""
    return "=" if all(abs(value - round(value, _DECIMALS)) < 1e-9 for value in values) else r"\approx"
