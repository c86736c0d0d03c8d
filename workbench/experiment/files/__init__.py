"""Experiments as TOML files, with the presets and lessons that ship."""
