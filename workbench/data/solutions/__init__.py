"""Worked solutions of problems, for imitation and for curricula."""
