"""Experiments: their settings, files, presets and lessons."""
