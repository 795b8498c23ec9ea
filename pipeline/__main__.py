"""`python -m hancrf`."""

from hancrf.cli.app import main

main()
