"""The crew: miners who share one chart, and each take the cheapest offer. Start at mind.py.

    What is known?            ../charting, ../foresight, shelf, countdown, outlook, way_out
    What might a miner do?    offers, scouting
    Which is cheapest?        foreman, facts, prices
    How does it get there?    ../charting, traffic, strangers, muster

Offers. A miner with no job searches outwards, and is offered a few unknown cells to try, diamonds
to dig, and perhaps a way to the store or the exit. Each offer has a rough price in steps. A small
network corrects the prices from named facts, and the cheapest offer becomes the job.

The rule. Plain code decides what is on offer, so the weights change only the order of the work.
Given time, every cell that touches the floor is tried and every diamond is dug. A miner who knows
a way out is offered nothing else once it has just the time for that. `rush` is the same mind, which
is told that it need not leave.

Giving way. Mates trade jobs where they can, so nobody has to pass. Otherwise whoever loses least
goes round, or steps aside. Of two strangers, the one who heads away from the store gives way.
A crew that jostles for long is mustered in the store, and starts afresh.

Where it is weak: when time is short, most who are left inside found the exit too late. A dozen or
more who leave at the last moment can jam a narrow way out for longer than their margin. A crowd of
`solo` miners who are walled off from the store can jam for good.

After any change to the offers or the facts, fit the weights again with `python -m
benchmarks.prices`. Then run benchmarks/soak.py, and judge the change with benchmarks/rivals.py.
"""
