"""A client's requests: whose turn it is, who may ask, and who answers."""
