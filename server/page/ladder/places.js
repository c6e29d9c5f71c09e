// The addresses within the Ladder screen.

import { addressOf } from "../parts/places.js";

export const onLadder = (place) => addressOf({ ladder: "", ...place });
