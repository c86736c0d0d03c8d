"""The equations of Gymnasium's classic-control environments (MIT licence), with the same order of rounding.

Each step changes `state` in place, and returns the reward and whether the episode terminated.
"""

from math import cos, pi, sin

import numpy as np

from workbench.control.compiled.kernels import Doubles, inner

_Four = tuple[float, float, float, float]


@inner
def _clip(value: float, low: float, high: float) -> float:
    """NaN becomes `low`, as in `Actions.for_environment`."""
    return (value if value < high else high) if value > low else low


@inner
def cart_pole(state: Doubles, action: float) -> tuple[float, bool]:
    gravity, pole_mass, length, tau = 9.8, 0.1, 0.5, 0.02
    total_mass, moment = pole_mass + 1.0, pole_mass * length
    x, speed, angle, spin = state[0], state[1], state[2], state[3]
    force = 10.0 if action == 1 else -10.0
    cosine, sine = cos(angle), sin(angle)
    push = (force + moment * (spin * spin) * sine) / total_mass
    turning = (gravity * sine - cosine * push) / (
        length * (4.0 / 3.0 - pole_mass * (cosine * cosine) / total_mass)
    )
    acceleration = push - moment * turning * cosine / total_mass
    state[0], state[1] = x + tau * speed, speed + tau * acceleration
    state[2], state[3] = angle + tau * spin, spin + tau * turning
    return 1.0, abs(state[0]) > 2.4 or abs(state[2]) > 12 * 2 * pi / 360


@inner
def pendulum(state: Doubles, action: float) -> tuple[float, bool]:
    angle, spin = state[0], state[1]
    torque = np.float32(_clip(action, -2.0, 2.0))  # Gymnasium's terms with the torque stay in float32.
    offset = (angle + pi) % (2 * pi) - pi
    cost = offset * offset + 0.1 * (spin * spin) + np.float32(0.001) * (torque * torque)
    spin = _clip(spin + (15.0 * sin(angle) + np.float32(3) * torque) * 0.05, -8.0, 8.0)
    state[0], state[1] = angle + spin * 0.05, spin
    return -cost, False


@inner
def mountain_car(state: Doubles, action: float) -> tuple[float, bool]:
    speed = _clip(state[1] + ((action - 1) * 0.001 + cos(3 * state[0]) * -0.0025), -0.07, 0.07)
    position = _clip(state[0] + speed, -1.2, 0.6)
    if position == -1.2 and speed < 0:
        speed = 0.0
    state[0], state[1] = position, speed
    return -1.0, position >= 0.5 and speed >= 0


@inner
def acrobot(state: Doubles, action: float) -> tuple[float, bool]:
    """One step of fourth-order Runge-Kutta."""
    torque, dt = action - 1, 0.2
    k1 = _acrobot_slopes(state, (0.0, 0.0, 0.0, 0.0), 0.0, torque)
    k2 = _acrobot_slopes(state, k1, dt / 2, torque)
    k3 = _acrobot_slopes(state, k2, dt / 2, torque)
    k4 = _acrobot_slopes(state, k3, dt, torque)
    for at in range(4):
        state[at] += dt / 6.0 * (k1[at] + 2 * k2[at] + 2 * k3[at] + k4[at])
    for at in range(2):
        while state[at] > pi:
            state[at] -= 2 * pi
        while state[at] < -pi:
            state[at] += 2 * pi
    state[2], state[3] = _clip(state[2], -4 * pi, 4 * pi), _clip(state[3], -9 * pi, 9 * pi)
    terminated = -cos(state[0]) - cos(state[1] + state[0]) > 1.0
    return 0.0 if terminated else -1.0, terminated


@inner
def _acrobot_slopes(state: Doubles, slopes: _Four, dt: float, torque: float) -> _Four:
    """At `state + dt * slopes`. Each link has mass, length and inertia 1, and its centre of mass at 0.5."""
    angle1, angle2 = state[0] + dt * slopes[0], state[1] + dt * slopes[1]
    spin1, spin2 = state[2] + dt * slopes[2], state[3] + dt * slopes[3]
    cosine, sine, gravity = cos(angle2), sin(angle2), 9.8
    d1 = 0.25 + (1.25 + cosine) + 1.0 + 1.0
    d2 = 0.25 + 0.5 * cosine + 1.0
    phi2 = 0.5 * gravity * cos(angle1 + angle2 - pi / 2.0)
    phi1 = -0.5 * (spin2 * spin2) * sine - spin2 * spin1 * sine + 1.5 * gravity * cos(angle1 - pi / 2) + phi2
    turning2 = (torque + d2 / d1 * phi1 - 0.5 * (spin1 * spin1) * sine - phi2) / (1.25 - d2 * d2 / d1)
    return spin1, spin2, -(d2 * turning2 + phi1) / d1, turning2
