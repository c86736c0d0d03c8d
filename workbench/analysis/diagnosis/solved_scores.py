"""The return at which each of Gymnasium's environments counts as solved.

These are its `reward_threshold`s, which the window cannot ask for because it does not import Gymnasium.
"""

SOLVED_AT = {
    "Acrobot-v1": -100,
    "Ant-v5": 6000,
    "BipedalWalker-v3": 300,
    "BipedalWalkerHardcore-v3": 300,
    "CarRacing-v3": 900,
    "CartPole-v0": 195,
    "CartPole-v1": 475,
    "FrozenLake-v1": 0.7,
    "FrozenLake8x8-v1": 0.85,
    "HalfCheetah-v5": 4800,
    "Hopper-v5": 3800,
    "InvertedDoublePendulum-v5": 9100,
    "InvertedPendulum-v5": 950,
    "LunarLander-v3": 200,
    "LunarLanderContinuous-v3": 200,
    "MountainCar-v0": -110,
    "MountainCarContinuous-v0": 90,
    "Reacher-v5": -3.75,
    "Swimmer-v5": 360,
    "Taxi-v4": 8,
}
