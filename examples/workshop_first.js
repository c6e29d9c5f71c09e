export async function dig(miner) {
  // Each action needs an await. move() gives false at a wall.
  while (await miner.move()) console.log("I am at", miner.position);
  console.log("I bumped into:", miner.ahead);
}
