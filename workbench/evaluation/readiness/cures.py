"""Changes that give a sampling algorithm something to learn from. Each is None where it would not help."""

from dataclasses import replace

from workbench.analysis.diagnosis.finding import Cure
from workbench.data.rows import CodeRow, QaRow
from workbench.data.solutions.demonstrations import demonstration, step_starts
from workbench.evaluation.readiness.sampling import Sampled, changed_parts, reward_change
from workbench.evaluation.readiness.shares import (
    MOST_CUT_OFF,
    MOST_TIED,
    MOST_UNREADABLE,
    cut_off_share,
    is_tied,
    tied_share,
    unreadable_share,
)
from workbench.experiment.defaults import defaults_of
from workbench.experiment.documents import with_values
from workbench.experiment.language.automatic import rounded
from workbench.experiment.language.stages import SftStage
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.recommended.language import recommend_rate
from workbench.language.episodes import Start
from workbench.language.examples import render_row, tool_instructions
from workbench.models.loading import context_length, load_renderer
from workbench.system.translation import marked, tr

_RESPONSES_TRIED = 16
_LEAST_LENGTH_TRIED = 256
_GROUPS_TRIED, _GROUP_FACTOR, _LARGEST_GROUP = 8, 4, 64
_SFT_STEPS = 200
_FORMATS = {
    "numeric": "End your reply with a line of the form 'Answer: <number>'.",
    "math": "End your reply with the final answer in \\boxed{}.",
    "choice": "End your reply with a line of the form 'Answer: <letter>'.",
    "qa": "End your reply with a line of the form 'Answer: <a few words>'.",
    "code": "Reply with the whole program in one ```python block.",
    "agent": "Think between <think> and </think>, then give your answer between <answer> and </answer>.",
}
"""These are for the model, and so are not translated."""


def longer_responses(sampled: Sampled) -> Cure | None:
    """The responses that were cut off are sampled again with more room, to see where they end."""
    trainer, episodes = sampled.trainer, sampled.episodes
    tokens, whole = trainer.settings.response_length, trainer.policy.max_length
    spare = (context_length(trainer.policy.origin) or 2**30) - whole
    unused = whole - tokens - max(len(start.prompt) for start in trainer.prompts)
    if (more := min(max(_LEAST_LENGTH_TRIED, 4 * tokens) - tokens, spare + max(0, unused))) < 1:
        return None
    decoding = replace(
        trainer.collector.decoding, max_new_tokens=tokens + more, max_length=whole + min(more, spare)
    )
    cut = [episode.start for episode in episodes if not episode.ended]
    again = sampled.sample(
        cut[:: -(-len(cut) // _RESPONSES_TRIED)],
        marked("Trying longer responses"),
        replace(trainer.collector, decoding=decoding),
    )
    if (still_cut := cut_off_share(again)) > MOST_CUT_OFF:
        return None
    longest = max(sum(episode.action_mask) for episode in again)
    more = more if still_cut else min(more, rounded(1.25 * max(tokens, longest)) - tokens)
    changes = {"algorithm.max_new_tokens": tokens + more, "algorithm.max_length": whole + min(more, spare)}
    return Cure(
        tr("Allow longer responses. Most of them end within {tokens:,} tokens.", tokens=tokens + more),
        changes,
    )


def scoring_what_is_cut_off(sampled: Sampled) -> Cure | None:
    """For a model that does not end even with more room."""
    collector, changes = sampled.trainer.collector, dict[str, float]()
    if not collector.verify_cut_off and any(
        episode.score.correct is not None for episode in sampled.episodes
    ):
        changes["algorithm.verify_cut_off"] = True
    if collector.unfinished_penalty:
        changes["algorithm.unfinished_penalty"] = 0.0
    advice = tr("This model seldom stops, even with more room. Score its responses as they stand.")
    return Cure(advice, changes) if changes else None


def stating_the_format(sampled: Sampled) -> Cure | None:
    trainer, task = sampled.trainer, sampled.trainer.experiment.task
    kinds = ("code" if part.program else part.kind for part in task.reward)
    instruction = next(filter(None, map(_FORMATS.get, kinds)), "")
    if instruction in (present := trainer.policy.renderer.prompting.system_prompt or ""):
        return None
    system_prompt = f"{present} {instruction}".strip()
    prompting = replace(task.prompting, system_prompt=system_prompt)
    renderer = load_renderer(trainer.policy.origin, task.trust_remote_code, prompting)
    room, tools = (
        trainer.policy.max_length - trainer.settings.response_length,
        tool_instructions(trainer.settings),
    )
    rows = [group[0].start.row for group in sampled.groups[:_RESPONSES_TRIED]]
    examples = [render_row("prompt", row, renderer, room, tools) for row in rows]
    starts = [Start(row, each.prompt) for row, each in zip(rows, examples, strict=True) if not each.problem]
    again = sampled.sample(2 * starts, marked("Trying a system prompt"))
    if (
        unreadable := unreadable_share(again, trainer.collector)
    ) is None or unreadable > 0.8 * MOST_UNREADABLE:
        return None
    advice = tr(
        "State the format in the system prompt. With it, {share:.0%} were unreadable.", share=unreadable
    )
    return Cure(advice, {"task.system_prompt": system_prompt})


def higher_temperature(sampled: Sampled) -> Cure | None:
    alike = sum(len({episode.text for episode in group}) <= len(group) // 2 for group in sampled.groups)
    if sampled.trainer.settings.temperature >= 0.9 or 2 * alike < len(sampled.groups):
        return None
    return Cure(tr("Raise the temperature, so that responses differ."), {"algorithm.temperature": 1.0})


def partial_credit(sampled: Sampled) -> Cure | None:
    by_words = changed_parts(sampled.reward, ("qa", "agent", "by-source"), match="f1")
    reward = changed_parts(by_words, ("code", "by-source"), graded=True)
    if reward == list(sampled.reward):
        return None
    if (tied := tied_share(sampled.rescored(sampled.scorer(reward)).groups)) > MOST_TIED:
        return None
    advice = tr("Give credit for an answer that is partly right. Then {share:.0%} are tied.", share=tied)
    return Cure(advice, reward_change(reward))


def larger_groups(sampled: Sampled) -> Cure | None:
    """Where the model succeeds now and then, more responses to a prompt are likelier to hold a success."""
    settings, tied = sampled.trainer.settings, tied_share(sampled.groups)
    size = getattr(settings, "group_size", _LARGEST_GROUP)
    if tied == 1 or size * _GROUP_FACTOR > _LARGEST_GROUP:
        return None
    groups, more = list(filter(is_tied, sampled.groups))[:_GROUPS_TRIED], size * (_GROUP_FACTOR - 1)
    added = sampled.sample(
        [group[0].start for group in groups for _ in range(more)], marked("Trying larger groups")
    )
    larger = [[*group, *added[at * more : (at + 1) * more]] for at, group in enumerate(groups)]
    if (tied := tied * tied_share(larger)) > 0.9 * MOST_TIED:
        return None
    passes = sampled.trainer.experiment.training.gradient_accumulation
    return Cure(
        tr("Sample more responses to each prompt. Then about {share:.0%} are tied.", share=tied),
        {
            "algorithm.batch_size": settings.batch_size * _GROUP_FACTOR,
            "algorithm.group_size": size * _GROUP_FACTOR,
            "training.gradient_accumulation": passes * _GROUP_FACTOR,  # so that it takes no more memory
        },
    )


def reverse_curriculum(sampled: Sampled) -> Cure | None:
    """The model is given all of a solution but its last step, as the curriculum's easiest start does."""
    trainer, renderer, starts = sampled.trainer, sampled.trainer.policy.renderer, list[Start]()
    if getattr(trainer.settings, "curriculum", "") != "none":
        return None
    for start in (group[0].start for group in sampled.groups):
        if isinstance(start.row, QaRow) and (cut := step_starts(text := demonstration(start.row))[-1]):
            given = renderer.opening_ids(start.row.prompt, text[:cut], text[cut:])
            starts += [replace(start, given=given)] * (
                trainer.collector.decoding.room([*start.prompt, *given]) > 0
            )
    again = sampled.sample(starts, marked("Trying a curriculum"))
    if 2 * sum(bool(episode.score.correct) for episode in again) <= len(sampled.groups) * MOST_TIED / 2:
        return None
    advice = tr(
        "Start some responses part of the way through the worked solution, which the model can finish."
    )
    return Cure(advice, {"algorithm.curriculum": "mixed"})


def sft_first(sampled: Sampled) -> Cure | None:
    rows, experiment = [group[0].start.row for group in sampled.groups], sampled.trainer.experiment
    if not any(isinstance(row, QaRow) or (isinstance(row, CodeRow) and row.completion) for row in rows):
        return None
    parameters = sum(weight.numel() for weight in sampled.trainer.policy.network.parameters())
    as_sft = with_values(experiment.document(), {"algorithm": {"name": "sft"}})
    rate = recommend_rate(as_sft, Facts(parameters={experiment.task.model: parameters}))
    stage = {
        "steps": _SFT_STEPS,
        "learning_rate": rate.advised["algorithm.learning_rate"],
        "batch_size": max(8, experiment.training.gradient_accumulation),
    }
    advice = tr("Teach it the dataset's own answers first, with a stage of supervised fine-tuning.")
    return Cure(advice, {"stages.sft": defaults_of(SftStage) | stage})
