"""Reading and checking the datasets that language models train on."""
