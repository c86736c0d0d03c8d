"""The faults that diagnosis looks for, by the part of training that they concern."""
