"""The one loop that owns the state. Threads and processes only pass it messages."""
