"""What a server hands out besides its page: this release's wheel, and the workshop's files."""
