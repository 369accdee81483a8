"""Runs a model's graphs on ONNX Runtime or CUDA, and reads weight files."""
