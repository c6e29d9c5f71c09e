"""Games of bots that are processes, on a server inside this one."""
