"""What the commands share: options, progress bars and questions to the user."""
