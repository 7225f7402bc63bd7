"""Trains the speller that ships in kites_voice/hearing/whisper: python -m benchmarks.speller"""
