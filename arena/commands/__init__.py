"""The subcommands of `mine-arena`."""
