"""Learning environments: `mine_v0` for PettingZoo, and `Wumpus-v0` for Gymnasium."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "The learning environments need the rl extra: pip install 'diamond-mine[rl]'",
        name=error.name,
    ) from None

gymnasium.register(
    "Wumpus-v0", "diamondmine.arena.envs.wumpus_v0:WumpusEnv", max_episode_steps=1000
)
