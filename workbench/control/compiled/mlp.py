"""The one multilayer perceptron: its forward pass, its backward pass and its optimizer.

A layer's activations are [units, samples], so that every loop runs along the samples with SIMD.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.control.compiled.kernels import ZERO, Floats, Floats2, Integers, inner, kernel, vectorised
from workbench.control.envs.masks import ILLEGAL

_ZERO_32, _TINY, _SATURATED = np.float32(0), np.float32(1e-30), np.float32(7.9053111)
# tanh(x) = x P(x²) / Q(x²) to the precision of float32, with the coefficients of Eigen's implementation.
_P = tuple(np.array([4.89352455891786e-3, 6.37261928875436e-4, 1.48572235717979e-5, 5.12229709037114e-8,
                     -8.60467152213735e-11, 2.00018790482477e-13, -2.76076847742355e-16], "f"))  # fmt: skip
_Q = tuple(np.array([4.89352518554385e-3, 2.268434632439e-3, 1.18534705686654e-4, 1.19825839466702e-6], "f"))


class Mlp(NamedTuple):
    sizes: Integers
    relu: bool
    is_masked: bool
    weights: Floats
    """In the order of `networks.layout.Layout`."""
    gradient: Floats
    activations: Floats
    """Room for every layer's, the input included."""
    slopes: Floats
    """Room for the loss's derivative by each activation."""


class Moments(NamedTuple):
    """The optimizer's state for one network."""

    means: Floats
    squares: Floats
    steps: Integers
    """One number: how many steps it has taken."""


class Descent(NamedTuple):
    learning_rate: float
    max_norm: float
    """0 sets no limit."""
    epsilon: float
    is_adam: bool
    """Otherwise RMSprop, which is Adam without its momentum or its bias correction."""


@inner
def _matrix(vector: Floats, start: int, rows: int, columns: int) -> Floats2:
    return vector[start : start + rows * columns].reshape(rows, columns)


@inner
def inputs_of(mlp: Mlp, samples: int) -> Floats2:
    """Where `forward` reads its inputs, [features, samples]."""
    return _matrix(mlp.activations, ZERO, mlp.sizes[0], samples)


@inner
def output_slopes(mlp: Mlp, samples: int) -> Floats2:
    """Where `backward` reads the loss's derivative, [outputs, samples]."""
    start = 0
    for depth in range(len(mlp.sizes) - 1):
        start += mlp.sizes[depth] * samples
    return _matrix(mlp.slopes, start, mlp.sizes[-1], samples)


@vectorised
def _activate(values: Floats, relu: bool) -> None:
    if relu:
        for at in range(len(values)):
            values[at] = _ZERO_32 if values[at] < _ZERO_32 else values[at]
        return
    for at in range(len(values)):
        x = _SATURATED if values[at] > _SATURATED else values[at]
        x = -_SATURATED if x < -_SATURATED else x
        s = x * x
        p = _P[0] + s * (_P[1] + s * (_P[2] + s * (_P[3] + s * (_P[4] + s * (_P[5] + s * _P[6])))))
        values[at] = x * p / (_Q[0] + s * (_Q[1] + s * (_Q[2] + s * _Q[3])))


@vectorised
def forward(mlp: Mlp, samples: int) -> Floats2:
    """From `inputs_of` to the outputs, [outputs, samples]."""
    below, weight_at, layer_at = inputs_of(mlp, samples), ZERO, ZERO
    for depth in range(1, len(mlp.sizes)):
        inputs, units = mlp.sizes[depth - 1], mlp.sizes[depth]
        layer_at += inputs * samples
        layer = _matrix(mlp.activations, layer_at, units, samples)
        np.dot(_matrix(mlp.weights, weight_at, units, inputs), below, layer)
        weight_at += units * inputs
        for unit in range(units):
            bias = mlp.weights[weight_at + unit]
            for sample in range(samples):
                layer[unit, sample] += bias
        weight_at += units
        if depth < len(mlp.sizes) - 1:
            _activate(mlp.activations[layer_at : layer_at + units * samples], mlp.relu)
        below = layer
    return below


@inner
def apply_mask(outputs: Floats2, sample: int, rows: Floats2, row: int) -> None:
    """The mask is the last columns of a row of features or of packed observations."""
    first = rows.shape[1] - len(outputs)
    for action in range(len(outputs)):
        if rows[row, first + action] == 0:
            outputs[action, sample] = ILLEGAL


@inner
def forward_rows(mlp: Mlp, features: Floats2, rows: Integers) -> Floats2:
    """`forward` on these rows of [samples, features]."""
    inputs = inputs_of(mlp, len(rows))
    for sample in range(len(rows)):
        for feature in range(len(inputs)):
            inputs[feature, sample] = features[rows[sample], feature]
    outputs = forward(mlp, len(rows))
    for sample in range(len(rows) if mlp.is_masked else 0):
        apply_mask(outputs, sample, features, rows[sample])
    return outputs


@vectorised
def backward(mlp: Mlp, samples: int) -> None:
    """The chain rule, from `output_slopes` to the layers' `gradient`, for the last `forward`."""
    weight_at, layer_at = ZERO, ZERO
    for depth in range(1, len(mlp.sizes)):
        weight_at += (mlp.sizes[depth - 1] + 1) * mlp.sizes[depth]
        layer_at += mlp.sizes[depth - 1] * samples
    for depth in range(len(mlp.sizes) - 1, 0, -1):
        inputs, units = mlp.sizes[depth - 1], mlp.sizes[depth]
        slope = _matrix(mlp.slopes, layer_at, units, samples)
        weight_at -= units
        for unit in range(units):
            total = _ZERO_32
            for sample in range(samples):
                total += slope[unit, sample]
            mlp.gradient[weight_at + unit] = total
        weight_at -= units * inputs
        layer_at -= inputs * samples
        below = _matrix(mlp.activations, layer_at, inputs, samples)
        np.dot(slope, below.T, _matrix(mlp.gradient, weight_at, units, inputs))
        if depth > 1:
            slope_below = _matrix(mlp.slopes, layer_at, inputs, samples)
            np.dot(_matrix(mlp.weights, weight_at, units, inputs).T, slope, slope_below)
            end = layer_at + inputs * samples
            _through_activation(mlp.slopes[layer_at:end], mlp.activations[layer_at:end], mlp.relu)


@vectorised
def _through_activation(slopes: Floats, values: Floats, relu: bool) -> None:
    if relu:
        for at in range(len(values)):
            slopes[at] = slopes[at] if values[at] > _ZERO_32 else _ZERO_32
    else:
        for at in range(len(values)):
            slopes[at] -= slopes[at] * values[at] * values[at]


@vectorised
def squared_norm(gradient: Floats) -> float:
    total = _ZERO_32
    for at in range(len(gradient)):
        total += gradient[at] * gradient[at]
    return np.float64(total)


@vectorised
def descend(mlp: Mlp, moments: Moments, descent: Descent, norm: float) -> None:
    """One step of torch's Adam or RMSprop, on a gradient that is clipped as by `clip_grad_norm_`."""
    moments.steps[0] += 1
    clipping = np.float32(min(descent.max_norm / (norm + 1e-6), 1.0) if descent.max_norm else 1.0)
    if descent.is_adam:
        new_square, steps = np.float32(0.001), float(moments.steps[0])
        rate = np.float32(descent.learning_rate / (1 - math.pow(0.9, steps)))
        correction = np.float32(1 / math.sqrt(1 - math.pow(0.999, steps)))
    else:
        new_square = np.float32(0.01)
        rate, correction = np.float32(descent.learning_rate), np.float32(1)
    weights, means, squares, epsilon = (
        mlp.weights,
        moments.means,
        moments.squares,
        np.float32(descent.epsilon),
    )
    for at in range(len(weights)):
        slope = mlp.gradient[at] * clipping
        mean = means[at] + np.float32(0.1) * (slope - means[at]) if descent.is_adam else slope
        square = squares[at] + new_square * (slope * slope - squares[at])
        # A dead unit's averages would decay into denormal numbers, which many CPUs are very slow at.
        means[at] = mean = _ZERO_32 if abs(mean) < _TINY else mean
        squares[at] = square = _ZERO_32 if square < _TINY else square
        weights[at] -= rate * mean / (np.sqrt(square) * correction + epsilon)


@kernel
def predict(mlp: Mlp, features: Floats2, outputs: Floats2, at_once: int) -> None:
    """From [samples, features] to [samples, outputs], in pieces that fit the CPU's cache."""
    for start in range(0, len(features), at_once):
        samples = min(at_once, len(features) - start)
        inputs = inputs_of(mlp, samples)
        for sample in range(samples):
            for feature in range(len(inputs)):
                inputs[feature, sample] = features[start + sample, feature]
        piece = forward(mlp, samples)
        for sample in range(samples):
            if mlp.is_masked:
                apply_mask(piece, sample, features, start + sample)
            for output in range(len(piece)):
                outputs[start + sample, output] = piece[output, sample]
