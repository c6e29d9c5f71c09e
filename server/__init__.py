"""The authoritative server: the rules, the matches and their connections."""
