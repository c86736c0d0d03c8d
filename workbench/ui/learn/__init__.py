"""The Learn page: a course of lessons, and Q-learning step by step."""
