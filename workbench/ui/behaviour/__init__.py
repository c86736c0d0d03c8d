"""What an agent or a model does: play, value maps and generated text."""
