"""Standalone model runners. docs/evaluation.md gives their protocol."""
