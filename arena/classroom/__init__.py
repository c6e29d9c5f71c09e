"""The marker: the process in which a class's server has its hand-ins marked."""
