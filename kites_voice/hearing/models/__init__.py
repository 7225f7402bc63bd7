"""Finding, fetching and choosing speech models."""
