"""A model of what the unseen cells of a maze hold. It knows no miners.

A small neural network guesses four things about a cell: the odds of rock, the odds of a diamond,
the diamonds that it leads to, and the odds that it is the exit or leads there.

`python -m benchmarks.foresight` fits it from a seed, and writes weights.json. About half of the
training mazes come from our generators, and the rest from other algorithms. Fitting needs numpy,
and another numpy may round differently. Playing needs none.
"""
