"""The reward llm-judge: a language model grades each response by a rubric."""
