"""Playing Snake and falling blocks by keyboard."""
