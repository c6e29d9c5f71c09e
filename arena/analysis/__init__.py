"""What played games show: scores, explanations and comparisons."""
