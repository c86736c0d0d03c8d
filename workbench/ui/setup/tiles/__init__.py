"""Pictures of tasks, and the gallery and the picker that show them."""
