"""Work that must not block the window: threads, polling and the service process."""
