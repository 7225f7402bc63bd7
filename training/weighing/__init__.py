"""Fits the scales of the verdicts to the benchmark's tune half."""
