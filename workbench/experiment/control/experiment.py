"""The task, training and stage settings of experiments on Gymnasium environments."""

from typing import Any, Literal, Self

from pydantic import ValidationInfo, field_validator, model_validator

from workbench.experiment.base import Experiment, Stage, Stages, Task, Training
from workbench.experiment.control.wrappers import Wrapper, as_list
from workbench.experiment.documents import with_values
from workbench.experiment.settings import Document, conflict, setting
from workbench.system.translation import tr

FALLBACK_EPISODE_STEPS = 1000
FEWEST_FINAL_EPISODES = 20


class ControlTask(Task):
    kind: Literal["control"] = "control"
    env: str = setting(
        "CartPole-v1",
        "Environment",
        "The id of any installed environment, or file.py:name for your own class, function or id.",
        basic=True,
        picker="environment",
        min_length=1,
    )
    env_args: dict[str, Any] = setting(
        {}, "Arguments", "Passed to the environment, such as is_slippery = false for FrozenLake."
    )
    wrappers: tuple[Wrapper, ...] = setting(
        (),
        "Wrappers",
        "Put around the environment in this order, such as FrameStackObservation with stack_size = 4.",
    )
    max_episode_steps: int | None = setting(
        None,
        "Episode limit",
        "Steps after which an episode is cut short. Left empty, it is the environment's own limit, "
        f"or {FALLBACK_EPISODE_STEPS:,} where it has none.",
        ge=1,
        unit="steps",
    )

    @field_validator("wrappers", mode="before")
    @classmethod
    def _take_one_wrapper_for_a_list(cls, written: Any) -> Any:
        return as_list(written)

    @field_validator("env_args")
    @classmethod
    def _leave_drawing_to_playback(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        if "render_mode" in arguments:
            raise ValueError(
                tr("Remove render_mode: training draws nothing, and playback sets it by itself.")
            )
        if "max_episode_steps" in arguments:
            raise ValueError(tr("Give max_episode_steps as task.max_episode_steps, not as an argument."))
        return arguments

    def title(self) -> str:
        module, colon, name = self.env.rpartition(":")
        return name if colon and module.endswith(".py") else self.env


class ControlTraining(Training):
    steps: int = setting(
        100_000,
        "Steps",
        "Environment steps to train for. The last rollout or episode is played to its end. In value "
        "iteration, a step is one sweep over all states.",
        basic=True,
        ge=1,
        unit="steps",
    )
    eval_episodes: int = setting(
        10,
        "Evaluation episodes",
        f"Greedy episodes in each evaluation. The final one plays at least {FEWEST_FINAL_EPISODES}.",
        ge=1,
        unit="episodes",
    )
    backend: Literal["auto", "torch", "compiled"] = setting(
        "auto",
        "Back end",
        "Compiled is many times faster for tables and small networks on a CPU. Torch runs every algorithm "
        "on any device. Auto takes compiled where it covers the settings.",
    )
    parallel_envs: bool = setting(
        False,
        "Step in parallel",
        "Step each copy of the environment in a process of its own. The numbers stay the same. It is faster "
        "only where a step takes a millisecond or more.",
    )

    def evaluation_interval(self) -> int:
        # Any more often, and a short run would play more steps in evaluation than in training.
        return max(5000, self.steps // 10) if self.eval_every is None else self.eval_every


class ExpertStage(Stage):
    """PPO on the same task, whose run then supplies the demonstrations."""

    steps: int = setting(
        50_000, "Expert's steps", "How long PPO trains the expert.", basic=True, ge=1, unit="steps"
    )
    algorithm: dict[str, Any] = setting(
        {}, "Expert's settings", "The expert's [algorithm] table. Left empty, it is PPO with its defaults."
    )

    def document(self, final: Document) -> Document:
        return {
            "name": f"Expert for {final['name']}" if final.get("name") else "Expert",
            "task": final["task"],
            "algorithm": {"name": "ppo"} | self.algorithm,
            "training": {"steps": self.steps}
            | {key: final["training"][key] for key in ("device", "backend")},
        }

    def feed(self, final: Document, run_id: str) -> Document:
        return with_values(final, {"algorithm.demonstrations": run_id})


class ControlStages(Stages):
    expert: ExpertStage | None = setting(
        None,
        "Train an expert first",
        "Train an agent on the true reward and imitate that, unless demonstrations are named.",
        basic=True,
        only_for=lambda algorithm: algorithm.uses_demonstrations,
    )


class ControlExperiment(Experiment):
    task: ControlTask = ControlTask()
    training: ControlTraining = ControlTraining()
    stages: ControlStages = ControlStages()

    @field_validator("stages")
    @classmethod
    def _prefer_named_demonstrations(cls, stages: ControlStages, info: ValidationInfo) -> ControlStages:
        named = getattr(info.data.get("algorithm"), "demonstrations", "")
        return stages.model_copy(update={"expert": None}) if named else stages

    @model_validator(mode="after")
    def _train_an_expert_only_to_imitate_it(self) -> Self:
        if self.stages.expert and not hasattr(self.algorithm, "demonstrations"):
            raise conflict("stages.expert", tr("Only bc and gail learn from an expert. Remove this stage."))
        return self
