"""Kites by ear and voice. The public interface is the `kites-voice` command and its log."""
