"""What the language algorithms share: the policy, the optimizer and the bridge to TRL."""
