"""Karawan: a dialect speech campaign, from raw text to a benchmarked release."""
