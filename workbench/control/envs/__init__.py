"""Making, checking and drawing Gymnasium environments."""
