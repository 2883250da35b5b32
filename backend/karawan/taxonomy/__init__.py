"""Regions, dialects, varieties and domains."""
