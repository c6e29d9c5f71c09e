"""Twisted's reactor for Linux, with less work for each socket that is ready."""

from twisted.internet.epollreactor import EPollReactor


class LeanEPollReactor(EPollReactor):
    def doPoll(self, timeout: float | None) -> None:
        """Serves the ready sockets. Twisted's own also makes each a log context, unused here."""
        selectables, serve = self._selectables, self._doReadOrWrite
        for descriptor, event in self._poller.poll(timeout, len(selectables)):
            # Serving one socket may have closed another.
            if selectable := selectables.get(descriptor):
                serve(selectable, descriptor, event)  # type: ignore[no-untyped-call]

    doIteration = doPoll
