"""Kites by ear and voice. The public interface is the `kites-voice` command and its log."""

import os

# ONNX Runtime reports to its makers over the network, unless it finds this when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
