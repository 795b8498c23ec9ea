"""What the model formats share: reading bytes, tries, and keys and numbers as text."""
