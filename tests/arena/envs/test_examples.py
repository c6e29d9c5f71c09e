import re
import subprocess
import sys

import numpy as np
import pytest

from tests.support import ROOT


def blocks(text):
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


MANUAL = (ROOT / "docs" / "learning.md").read_text()
RECIPES = blocks(MANUAL.partition("\n## Other trainers")[2].partition("\n## ")[0])


def test_the_manuals_examples_run(capsys):
    for block in blocks(MANUAL):
        if block not in RECIPES:
            exec(block, {})
    assert "(256, 523)" in capsys.readouterr().out


@pytest.fixture
def learn(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    return __import__("learn")


def test_the_examples_gradients_are_those_of_its_objective(learn):
    chance = np.random.default_rng(1)
    network = learn.Network.untrained(chance)
    network.parameters = [each + chance.normal(0, 0.05, each.shape) for each in network.parameters]
    inputs, masks = chance.normal(size=(40, len(learn.INPUTS))), chance.random((40, 11)) < 0.7
    odds, _ = network(inputs, masks)
    actions, rows = learn.sample(odds, chance), np.arange(40)
    old = odds[rows, actions] * chance.uniform(0.6, 1.4, 40)
    advantages, returns = chance.normal(size=(2, 40))
    advantages = (advantages - advantages.mean()) / advantages.std()

    def objective():
        odds, values = network(inputs, masks)
        ratios = odds[rows, actions] / old
        gain = np.minimum(ratios * advantages, ratios.clip(0.8, 1.2) * advantages)
        entropy = -(odds * np.log(odds + 1e-12)).sum(axis=1)
        return (gain + 0.1 * entropy - (returns - values) ** 2 / 2).sum()

    gradients = learn.gradients(network, [inputs, masks, actions, old, advantages, returns], 0.1)
    for parameter, gradient in zip(network.parameters, gradients, strict=True):
        before, nudge = objective(), chance.normal(0, 1e-8, parameter.shape)
        parameter += nudge
        assert objective() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_the_example_trains_takes_the_benchmark_and_plays_over_tcp(tmp_path):
    example = [sys.executable, ROOT / "examples" / "learn.py", "--steps", "1", "--games", "2"]
    printed = subprocess.check_output(example, text=True, cwd=tmp_path)
    assert re.search(r"(?s)steps: .*learnt 0\.\d+ .*wall .*TCP.*Mined \d+ of 12", printed)
