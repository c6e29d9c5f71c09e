"""What one server takes on. Each is an option: `mine-server --limit NAME=NUMBER`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    connections: int = 10_000
    connections_per_address: int = 5_000
    # Time to say hello, and for a client that has stopped reading to read again.
    hello_seconds: int = 120
    stalled_seconds: int = 60
    wrong_secrets: int = 100
    # All half-sent requests past 4 KiB together.
    half_sent_bytes: int = 64 * 2**20
    # Large mazes, long walks and recordings that wait for the worker.
    jobs: int = 256
    players: int = 4096
    # Teams of built-in miners, and those miners in all.
    crews: int = 256
    all_miners: int = 4096
    # The inputs of one round that are kept for the `recording` request.
    journal_bytes: int = 16 * 2**20
    # The memory of all guests' matches, with built-in miners; and of the files that they uploaded.
    guest_bytes: int = 2**30
    guest_upload_bytes: int = 96 * 2**20

    # In a class: one zip, and all that one student has sent.
    hand_in_bytes: int = 5 * 2**20
    student_bytes: int = 200 * 2**20
    hand_ins_an_hour: int = 60

    matches: int = 10_000
    guest_matches: int = 2_000
    maze_cells: int = 1024 * 1024
    guest_maze_cells: int = 2**17
    miners: int = 1024
    guest_miners: int = 64
    # All the walkers of a race together.
    walk_steps: int = 2_000_000
    guest_walk_steps: int = 200_000
    # The recordings in the folder of --record.
    record_bytes: int = 8 * 2**30
    guest_record_bytes: int = 2 * 2**30

    def of(self, name: str, owner: bool) -> int:
        limit: int = getattr(self, name)
        return limit if owner else getattr(self, f"guest_{name}", limit)
