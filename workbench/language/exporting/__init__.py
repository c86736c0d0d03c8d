"""Writing a trained model for other tools: transformers, llama.cpp and Ollama."""
