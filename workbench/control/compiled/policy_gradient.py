"""The derivatives of the policy and value losses, and the epochs that descend them."""

import math
from typing import NamedTuple

import numpy as np

from workbench.control.compiled.kernels import Flags2, Floats, Floats2, Integers, Integers2, inner, kernel
from workbench.control.compiled.mlp import (
    Descent,
    Mlp,
    Moments,
    backward,
    descend,
    forward_rows,
    output_slopes,
    squared_norm,
)

CLIP, PENALTY, PLAIN, LOG_PROB = range(4)
"""What a sample gains: PPO's three objectives, and the A log π of A2C and REINFORCE."""
_HALF_LOG_TWO_PI = math.log(2 * math.pi) / 2


class Batch(NamedTuple):
    """Every array but `old_log_std` is [samples, ...]."""

    features: Floats2
    actions: Floats2
    old_policy: Floats2
    """Each action's log-probability, or the mean of a continuous action."""
    old_log_std: Floats
    """Empty for discrete actions."""
    old_log_probs: Floats
    advantages: Floats
    value_targets: Floats


class Objective(NamedTuple):
    gain: int = LOG_PROB
    clip_range: float = 0.0
    beta: float = 0.0
    entropy_coef: float = 0.0
    value_coef: float = 1.0
    normalise_advantages: bool = False


@kernel
def generalized_advantages(
    rewards: Floats2, values: Floats2, next_values: Floats2, terminated: Flags2, ended: Flags2,
    gamma: float, gae_lambda: float, advantages: Floats2,
) -> None:  # fmt: skip
    """`objectives.advantages.generalized_advantages`, into `advantages`."""
    for env in range(len(rewards)):
        advantage = 0.0
        for at in range(rewards.shape[1] - 1, -1, -1):
            following = 0.0 if terminated[env, at] else gamma * next_values[env, at]
            carried = 0.0 if ended[env, at] else gamma * gae_lambda * advantage
            advantages[env, at] = advantage = rewards[env, at] + following - values[env, at] + carried


@inner
def _gain(
    objective: Objective, log_prob: float, old_log_prob: float, advantage: float
) -> tuple[float, float]:
    """A sample's gain, and its derivative by the log-probability."""
    if objective.gain == LOG_PROB:
        return advantage * log_prob, advantage
    ratio = math.exp(log_prob - old_log_prob)
    if objective.gain == CLIP:
        limit = 1 + objective.clip_range if advantage > 0 else 1 - objective.clip_range
        if limit * advantage < ratio * advantage:
            return limit * advantage, 0.0
    return ratio * advantage, ratio * advantage


@inner
def _advantage_scale(batch: Batch, rows: Integers, objective: Objective) -> tuple[float, float]:
    """The mean and deviation by which `standardised` would rescale these rows."""
    if not objective.normalise_advantages or len(rows) < 2:
        return 0.0, 1.0
    mean = squares = 0.0
    for row in rows:
        mean += batch.advantages[row]
    mean /= len(rows)
    for row in rows:
        squares += (batch.advantages[row] - mean) * (batch.advantages[row] - mean)
    return mean, math.sqrt(squares / (len(rows) - 1)) + 1e-8


@inner
def _categorical(
    logits: Floats2, slopes: Floats2, batch: Batch, rows: Integers, objective: Objective
) -> tuple[float, float]:
    """Writes the loss's derivative by each logit. Returns the policy loss and the entropy."""
    size, samples = logits.shape
    centre, deviation = _advantage_scale(batch, rows, objective)
    loss = mean_entropy = 0.0
    for sample in range(samples):
        row, greatest, total = rows[sample], logits[0, sample], 0.0
        for at in range(size):
            greatest = logits[at, sample] if logits[at, sample] > greatest else greatest
        for at in range(size):
            slopes[at, sample] = np.exp(logits[at, sample] - greatest)
            total += slopes[at, sample]
        log_total, entropy = greatest + math.log(total), 0.0
        for at in range(size):
            entropy -= slopes[at, sample] / total * (logits[at, sample] - log_total)

        action, advantage = int(batch.actions[row, 0]), (batch.advantages[row] - centre) / deviation
        old_log_prob = np.float64(batch.old_log_probs[row])
        gain, gain_slope = _gain(objective, logits[action, sample] - log_total, old_log_prob, advantage)
        for at in range(size):
            chance, log_chance = slopes[at, sample] / total, logits[at, sample] - log_total
            slope = gain_slope * (chance - (at == action))
            slope += objective.entropy_coef * chance * (log_chance + entropy)
            if objective.gain == PENALTY:
                old_chance = np.exp(batch.old_policy[row, at])
                gain -= objective.beta * old_chance * (batch.old_policy[row, at] - log_chance)
                slope += objective.beta * (chance - old_chance)
            slopes[at, sample] = slope / samples
        loss -= gain / samples
        mean_entropy += entropy / samples
    return loss, mean_entropy


@inner
def _gaussian(
    actor: Mlp, means: Floats2, slopes: Floats2, batch: Batch, rows: Integers, objective: Objective
) -> tuple[float, float]:
    """As `_categorical`, by each mean. It writes the gradient of the log stds too."""
    size, samples = means.shape
    log_std, log_std_gradient = actor.weights[-size:], actor.gradient[-size:]
    centre, deviation = _advantage_scale(batch, rows, objective)
    loss = entropy = 0.0
    for at in range(size):
        entropy += log_std[at] + 0.5 + _HALF_LOG_TWO_PI
        log_std_gradient[at] = -objective.entropy_coef
    for sample in range(samples):
        row, log_prob = rows[sample], 0.0
        for at in range(size):
            z = (batch.actions[row, at] - means[at, sample]) / np.exp(log_std[at])
            log_prob -= z * z / 2 + log_std[at] + _HALF_LOG_TWO_PI

        advantage = (batch.advantages[row] - centre) / deviation
        gain, gain_slope = _gain(objective, log_prob, np.float64(batch.old_log_probs[row]), advantage)
        for at in range(size):
            std = np.exp(log_std[at])
            z = (batch.actions[row, at] - means[at, sample]) / std
            slope, log_std_slope = -gain_slope * z / std, -gain_slope * (z * z - 1)
            if objective.gain == PENALTY:
                log_ratio = batch.old_log_std[at] - log_std[at]
                shift = (batch.old_policy[row, at] - means[at, sample]) / std
                spread = math.exp(2 * log_ratio) - 1 + shift * shift
                gain -= objective.beta * (spread / 2 - log_ratio)
                slope -= objective.beta * shift / std
                log_std_slope -= objective.beta * spread
            slopes[at, sample] = slope / samples
            log_std_gradient[at] += log_std_slope / samples
        loss -= gain / samples
    return loss, entropy


@kernel
def fit(
    actor: Mlp, actor_moments: Moments, fits_actor: bool,
    critic: Mlp, critic_moments: Moments, fits_critic: bool,
    batch: Batch, order: Integers2, minibatch_size: int, objective: Objective, descent: Descent,
) -> tuple[float, float, float, float]:  # fmt: skip
    """A gradient step on each minibatch of each row of `order`, [epochs, samples].

    Returns the means of the policy loss, the value loss, the entropy and the gradient's norm.
    """
    policy_losses = value_losses = entropies = norms = steps = 0.0
    for epoch in range(len(order)):
        for start in range(0, order.shape[1], minibatch_size):
            rows = order[epoch, start : start + minibatch_size]
            samples, squares = len(rows), 0.0
            if fits_actor:
                outputs, slopes = forward_rows(actor, batch.features, rows), output_slopes(actor, samples)
                if len(batch.old_log_std):
                    policy_loss, entropy = _gaussian(actor, outputs, slopes, batch, rows, objective)
                else:
                    policy_loss, entropy = _categorical(outputs, slopes, batch, rows, objective)
                backward(actor, samples)
                policy_losses, entropies = policy_losses + policy_loss, entropies + entropy
                squares += squared_norm(actor.gradient)
            if fits_critic:
                values, slopes = forward_rows(critic, batch.features, rows), output_slopes(critic, samples)
                for sample in range(samples):
                    error = values[0, sample] - batch.value_targets[rows[sample]]
                    value_losses += error * error / samples
                    slopes[0, sample] = objective.value_coef * 2 * error / samples
                backward(critic, samples)
                squares += squared_norm(critic.gradient)

            norm = math.sqrt(squares)
            if fits_actor:
                descend(actor, actor_moments, descent, norm)
            if fits_critic:
                descend(critic, critic_moments, descent, norm)
            norms, steps = norms + norm, steps + 1
    return policy_losses / steps, value_losses / steps, entropies / steps, norms / steps
