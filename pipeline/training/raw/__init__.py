"""Learning from unannotated text: its repeated strings, which of them are words, and its cut."""
