"""The hearing benchmark: python -m benchmarks.hearing"""
