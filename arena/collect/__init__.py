"""Sorts a course site's download into one folder for each student."""
