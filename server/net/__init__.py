"""The port: sockets, HTTP and WebSockets. Nothing else touches a socket."""
