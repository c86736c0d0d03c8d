"""The subcommands of `workbench`, one to a file."""
