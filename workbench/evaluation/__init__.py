"""Judging trained language models: chat, blind tests and reports on reward models."""
