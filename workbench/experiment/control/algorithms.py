"""The registrations of the control algorithms."""

from dataclasses import dataclass
from functools import partial

from workbench.experiment.base import Algorithm
from workbench.experiment.capabilities import Capabilities
from workbench.experiment.control import settings


@dataclass(frozen=True, kw_only=True)
class ControlAlgorithm(Algorithm):
    """They all have one trainer, which builds one of these two classes. Each is named as `module:Class`."""

    plain: str
    compiled: str = ""


_control = partial(
    ControlAlgorithm,
    kind="control",
    score="eval/return",
    trainer="workbench.control.trainers.trainer:ControlTrainer",
)

ALGORITHMS: tuple[Algorithm, ...] = (
    _control(
        title="Q-learning",
        settings=settings.QLearningSettings,
        plain="workbench.control.algorithms.q_learning:QLearning",
        compiled="workbench.control.compiled.algorithms.q_learning:QLearning",
        objective="Q(s, a) ← Q(s, a) + α [ r + γ max<sub>a′</sub> Q(s′, a′) − Q(s, a) ]",
        explanation="A table holds the return expected from each action in each state. "
        "After every step, one entry moves towards the reward plus the best value of the next state. "
        "The agent explores while it learns, yet the table describes the greedy policy.",
        starting_point={"task": {"env": "FrozenLake-v1"}, "training": {"steps": 300_000}},
        capabilities=Capabilities(learns_q_values=True, is_tabular=True),
    ),
    _control(
        title="SARSA",
        settings=settings.SarsaSettings,
        plain="workbench.control.algorithms.sarsa:Sarsa",
        objective="Q(s, a) ← Q(s, a) + α [ r + γ Q(s′, a′) − Q(s, a) ]",
        explanation="A table holds the return expected from each action in each state. "
        "After every step, one entry moves towards the reward plus the value of the action taken next. "
        "The table therefore describes the exploring policy, and counts the cost of its random moves.",
        starting_point={"task": {"env": "CliffWalking-v1"}, "training": {"steps": 100_000}},
        capabilities=Capabilities(learns_q_values=True, is_tabular=True),
    ),
    _control(
        title="Dyna-Q",
        settings=settings.DynaQSettings,
        plain="workbench.control.algorithms.dyna_q:DynaQ",
        objective="Q(s, a) ← Q(s, a) + α [ r + γ max<sub>a′</sub> Q(s′, a′) − Q(s, a) ], &nbsp; "
        "(r, s′) ~ model(s, a)",
        explanation="Q-learning updates a table after each real step. "
        "A model also counts what has followed each state and action. "
        "Further updates on steps drawn from that model spread the news, so fewer real steps are needed.",
        starting_point={"task": {"env": "FrozenLake-v1"}, "training": {"steps": 50_000}},
        capabilities=Capabilities(learns_q_values=True, is_tabular=True),
    ),
    _control(
        title="Value iteration",
        settings=settings.ValueIterationSettings,
        plain="workbench.control.algorithms.value_iteration:ValueIteration",
        objective="Q(s, a) ← Σ<sub>s′, r</sub> P(s′, r | s, a) [ r + γ max<sub>a′</sub> Q(s′, a′) ]",
        explanation="The environment's own transition table gives every outcome and its probability. "
        "Each step is one sweep, which sets every value to the expected reward plus the best next value. "
        "The values converge to the optimal ones, and the loss is the largest change in a sweep.",
        absent={"kl/update": "A greedy policy has no finite KL: it keeps an action or drops it entirely."},
        starting_point={"task": {"env": "FrozenLake-v1"}, "training": {"steps": 1000}},
        capabilities=Capabilities(
            learns_q_values=True, is_tabular=True, needs_transitions=True, continuous_actions=False
        ),
    ),
    _control(
        title="DQN",
        settings=settings.DqnSettings,
        plain="workbench.control.algorithms.dqn:Dqn",
        compiled="workbench.control.compiled.algorithms.dqn:Dqn",
        objective="minimise E[ Huber( r + γ max<sub>a′</sub> Q<sub>target</sub>(s′, a′) − Q(s, a) ) ]",
        explanation="A network takes the place of Q-learning's table. "
        "It learns from random minibatches of a replay buffer, so that neighbouring steps do not dominate. "
        "Its targets come from an older copy of itself, which holds them still while it catches up.",
        capabilities=Capabilities(learns_q_values=True, continuous_actions=False, replays=True),
    ),
    _control(
        title="REINFORCE",
        settings=settings.ReinforceSettings,
        plain="workbench.control.algorithms.reinforce:Reinforce",
        compiled="workbench.control.compiled.algorithms.reinforce:Reinforce",
        objective="maximise E[ (G<sub>t</sub> − b(s<sub>t</sub>)) log π(a<sub>t</sub> | s<sub>t</sub>) ]",
        explanation="The policy plays a few whole episodes. "
        "One gradient step then makes each action more likely in proportion to the return that followed it. "
        "Subtracting a baseline keeps the direction of that step and removes much of its noise.",
    ),
    _control(
        title="A2C",
        settings=settings.A2cSettings,
        plain="workbench.control.algorithms.a2c:A2c",
        compiled="workbench.control.compiled.algorithms.a2c:A2c",
        objective="maximise E[ A<sub>t</sub> log π(a<sub>t</sub> | s<sub>t</sub>) + c H(π) ]",
        explanation="An actor picks actions and a critic predicts the return from each state. "
        "After a few steps, the critic's prediction stands in for the rest of the episode. "
        "One gradient step favours the actions that did better than the critic expected.",
    ),
    _control(
        title="TRPO",
        settings=settings.TrpoSettings,
        plain="workbench.control.algorithms.trpo:Trpo",
        objective="maximise E[ r<sub>t</sub> A<sub>t</sub> ] subject to KL(π<sub>old</sub> ‖ π) ≤ δ, "
        "&nbsp; r<sub>t</sub> = π / π<sub>old</sub>",
        explanation="Each update takes the largest step that keeps the policy within a KL limit of the last. "
        "Conjugate gradient finds the direction that gains most for the KL that it spends. "
        "A line search then shortens the step until it truly gains and truly stays within the limit.",
        capabilities=Capabilities(limits_kl=True),
    ),
    _control(
        title="PPO",
        settings=settings.PpoSettings,
        plain="workbench.control.algorithms.ppo:Ppo",
        compiled="workbench.control.compiled.algorithms.ppo:Ppo",
        objective="maximise E[ min( r<sub>t</sub> A<sub>t</sub>, clip(r<sub>t</sub>, 1 − ε, 1 + ε) "
        "A<sub>t</sub> ) ], &nbsp; r<sub>t</sub> = π / π<sub>old</sub>",
        explanation="The policy collects a rollout, and a critic judges how much better than expected each "
        "action turned out. Several epochs of minibatches then make the better actions more likely. "
        "Clipping the probability ratio removes the gain from moving far, which makes reusing the data safe.",
        capabilities=Capabilities(recurrent=True),
    ),
    _control(
        title="SAC",
        settings=settings.SacSettings,
        plain="workbench.control.algorithms.sac:Sac",
        objective="maximise E[ min<sub>i</sub> Q<sub>i</sub>(s, a) − α log π(a | s) ], &nbsp; a ~ π",
        explanation="Two critics learn the value of continuous actions from a replay buffer. "
        "The actor moves towards what the lower of the two values most, and is also paid for its entropy. "
        "That payment, the temperature, is learnt, so that the policy stays as random as its target.",
        starting_point={"task": {"env": "Pendulum-v1"}, "training": {"steps": 20_000}},
        capabilities=Capabilities(discrete_actions=False, replays=True),
    ),
    _control(
        title="TD3",
        settings=settings.Td3Settings,
        plain="workbench.control.algorithms.td3:Td3",
        objective="maximise E[ Q<sub>1</sub>(s, μ(s)) ], &nbsp; Q<sub>i</sub> → r + γ min<sub>j</sub> "
        "Q<sub>j, target</sub>(s′, μ<sub>target</sub>(s′) + ε)",
        explanation="A deterministic actor climbs a critic that learns from a replay buffer. "
        "The target is the lower of two critics at a slightly noisy action, which curbs overestimation. "
        "The actor is updated less often than the critics, so that it climbs values that have settled.",
        starting_point={"task": {"env": "Pendulum-v1"}, "training": {"steps": 20_000}},
        capabilities=Capabilities(discrete_actions=False, replays=True),
    ),
    _control(
        title="Behaviour cloning",
        settings=settings.CloningSettings,
        plain="workbench.control.algorithms.cloning:Cloning",
        objective="maximise E<sub>expert</sub>[ log π(a | s) ]",
        explanation="The policy is fitted to an expert's recorded actions, as in supervised learning. "
        "It needs no reward, and plays the environment only to show how well it does. "
        "It has no guidance in states that the expert never visited, so its mistakes can compound.",
        capabilities=Capabilities(imitates=True, uses_demonstrations=True),
    ),
    _control(
        title="GAIL",
        settings=settings.GailSettings,
        plain="workbench.control.algorithms.gail:Gail",
        objective="min<sub>π</sub> max<sub>D</sub> E<sub>expert</sub>[ log D(s, a) ] + "
        "E<sub>π</sub>[ log(1 − D(s, a)) ]",
        explanation="A discriminator learns to tell the expert's steps from the policy's. "
        "PPO rewards the policy for each step that passes as the expert's. "
        "The environment's own reward is shown, but never trained on.",
        capabilities=Capabilities(uses_demonstrations=True),
    ),
)
