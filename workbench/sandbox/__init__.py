"""Running generated Python where it can do no harm. `runner` is the way in."""
