"""What both ends of a connection agree on: messages, encodings, views and recordings."""

RELEASE = "0.4.0"
PROTOCOL_VERSION = 1
RULES_VERSION = 1

DEFAULT_PORT = 9000
DEFAULT_MINERS = 8
DEFAULT_MINUTES = 5.0
DEFAULT_STEP_DELAY_MS = 100

MAX_MINUTES = 10_080
MAX_STEP_DELAY_MS = 60_000
# JSON carries no larger integer whole.
MAX_SEED = 2**53 - 1

# The only strategies that a server runs. The first is the default.
STRATEGIES = ("crew", "rush", "solo", "wall", "drunkard", "journeyman", "novice")
# Where this variable is set, importing one of them fails with these words.
NO_BUILT_INS_VARIABLE = "MINE_NO_BUILT_INS"
NO_BUILT_INS = "the built-in players cannot be used in an assignment"

SMALL_REQUEST = 4 * 1024
LARGE_REQUEST = 8 * 1024 * 1024
