"""GGUF, the one-file format of llama.cpp and Ollama."""
