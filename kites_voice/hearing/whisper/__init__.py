"""The Whisper engine."""
