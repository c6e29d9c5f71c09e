"""The subcommands of `mine-client`."""
