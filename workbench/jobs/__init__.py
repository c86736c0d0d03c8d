"""Starting, supervising and resuming training: here, in the queue, on another machine or as a sweep."""
