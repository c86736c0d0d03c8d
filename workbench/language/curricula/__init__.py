"""Methods that make hard problems learnable: StepCoder's and the reverse curriculum."""
