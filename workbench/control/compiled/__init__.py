"""The compiled back end: the algorithms of `control/algorithms` for MLPs and tables, as numba kernels.

A small network on a CPU is bound by the overhead of calls, so here one call plays a whole rollout or fits a
whole set of epochs. It draws the same random numbers as the plain code, and never imports torch.
"""
