"""The release number, here so that every layer may record it."""

VERSION = "0.1.0"
