"""Pure tensor maths shared by the algorithms."""
