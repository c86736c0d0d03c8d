"""Writing a policy so that it runs without RL Workbench."""
