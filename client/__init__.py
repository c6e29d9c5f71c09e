"""The library for bots. The names in `__all__` are public. See docs/reference/library.md."""

from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.hunter import Hunter
from diamondmine.client.launch import play_mine, play_wumpus
from diamondmine.client.miner import Miner, RoundOver
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import MineError, Refusal

__all__ = [
    "Action",
    "Connection",
    "Disconnected",
    "Hunter",
    "MineError",
    "Miner",
    "Refusal",
    "RoundOver",
    "Strategy",
    "play_mine",
    "play_wumpus",
]
