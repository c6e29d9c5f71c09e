"""`python -m diamondmine.client` is `mine-client`."""

from diamondmine.client.cli import main

main()
