"""The crew: miners who share one chart and divide the work. Start reading at mind.py.

Each reply goes into the chart. A miner with no job asks the foreman for one: a route, and
something to do at its end. The weights at the top of each module were fitted on generated mazes.

    What has been seen, and what is likely?   chart, field, veins, shelf, countdown, ../foresight
    How much work and time are left?          outlook, deadline, rota
    What does this miner do next?             foreman, scouting, beeline, digging, tour, standby
    How does it get there?                    search, traffic, strangers, muster

Scouting. A miner finds out about a cell by trying to walk into it. It gives each unknown cell a
cost, which begins as the steps to get there, and tries the cheapest. With time to spare, what
counts is not having to come back. In a hurry, it is what the cell promises. Odds only change the
order: given time, every cell that touches the floor is tried.

Hauling. There are as many haulers as pairs of tools. They take tools only for a purpose, and never
wait holding one. A trip begins as the way to the farthest unclaimed diamond, and others are added
where they make the smallest detour. Broken tools go straight to the store.

Giving way. Mates with the same tools trade jobs, so nobody has to pass. Otherwise whoever loses
least goes round, or steps aside. Of two strangers, the one who heads away from the store gives way,
so two crews agree without a word. The store holds any number and the ways to it form a tree, so one
of two miners can always retreat. A crew that jostles for long is mustered there, and starts afresh.

The countdown. The crew measures its own pace, and calls each miner out when the way there is about
all that there is time for. If the exit is too far, or finding it has become a long shot, the miner
mines to the end. `rush` is the same mind, with every miner in that case from the start.

Rivals. The crew learns of them when a diamond that it saw is gone and no mate took it. From then on
it works as if time were short.

No decision takes long in any maze: ways are repaired a few cells an action, and a long search goes
on in the miner's next step. A position counts only once its reply is heard.

Where it is weak: a lone miner in corridors is slow, since most cells that it tries are rock. When
time is short, most who are left inside never found the exit. A crowd of `solo` miners who are
walled off from the store can jam for good. To judge a change, use benchmarks/rivals.py.
"""
