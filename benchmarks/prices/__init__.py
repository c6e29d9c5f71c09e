"""Fits the network that corrects the crew's prices, and writes client/bots/crew/weights.json.

python -m benchmarks.prices [SEED [ROUNDS [FILE]]]

In each round the real crew plays some games, and now and then takes an offer that is not the
cheapest. A critic, which is shown the true state, tells how much better or worse things went after
each choice. The weights then move towards the choices that went well: that is policy gradient.

    games      which games are played, and what each pays for
    trainee    the crew as it plays them, and notes its choices
    witness    notes the true state meanwhile
    truth      what the critic is shown
    critic     how much pay is still to come
    policy     the network again, in numpy, with its gradient

It plays 42,000 games, which takes about an hour and a half on 2 cores.
The result does not depend on the number of cores. Another numpy may round differently.
"""

import os

# The games keep every core busy, so numpy's own threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
