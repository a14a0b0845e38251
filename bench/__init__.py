"""Measures usher against its peers, and against itself at other sizes."""
