"""What any program needs of its machine: files, databases and child processes."""
