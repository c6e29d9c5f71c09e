"""`mine-arena ladder`: a bot on its author's machine plays the heats of a server's ladder."""
