"""Policies, value functions and tables, and what scales their inputs and their updates."""
