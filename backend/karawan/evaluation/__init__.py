"""Benchmarking speech recognition models on a release."""
