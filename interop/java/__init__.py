"""Real HanLP, run in a child process."""
