"""`python -m diamondmine.server` is `mine-server`."""

from diamondmine.server.cli import main

main()
