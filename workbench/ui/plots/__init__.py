"""The plots that Monitor and Compare share."""
