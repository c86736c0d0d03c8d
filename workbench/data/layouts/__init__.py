"""Recognising what a file's columns mean, and turning its records into rows."""
