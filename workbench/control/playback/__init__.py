"""Playing a checkpoint's episodes, for the window and for GIFs."""
