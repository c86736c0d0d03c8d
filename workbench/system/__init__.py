"""Errors, files, processes, plug-ins and translation, which every other package uses."""
