"""How well natural wordings are understood, and remarks left alone, as text."""
