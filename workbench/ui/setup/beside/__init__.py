"""What stands beside the questions: the preview, the notes, and what Start will do."""
