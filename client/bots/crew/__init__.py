"""The crew: miners who share one chart and divide the work. docs/strategies.md is the tour."""
