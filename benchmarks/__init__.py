"""Timings, soak runs and fuzzing. Run each as `python -m benchmarks.NAME`, on a quiet machine."""
