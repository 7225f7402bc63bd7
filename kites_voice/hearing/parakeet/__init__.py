"""NVIDIA's Parakeet, as a judge of phrases."""
