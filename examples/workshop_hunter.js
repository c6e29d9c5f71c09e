// A hunter that works already. Press Run, and then make it better.
//
// It tosses a grenade at a stench, and otherwise explores.
// It takes no notice of a draft: that is yours to add.

export async function hunt(hunter) {
  const tries = {};
  while (hunter.outcome === null) {
    const tunnel = leastTried(hunter, tries);
    if (hunter.warnings.includes("stench")) {
      console.log("A stench in cave", hunter.cave.number);
      await hunter.toss(tunnel);
    } else {
      await hunter.move(tunnel);
    }
  }
}

// Chooses a tunnel, and counts that as a try.
function leastTried(hunter, tries) {
  const here = hunter.cave.number;
  let choices = newTunnels(hunter);
  if (choices.length === 0) choices = Object.keys(hunter.tunnels);
  const counts = choices.map((tunnel) => tries[[here, tunnel]] ?? 0);
  const least = Math.min(...counts);
  const tunnel = choices[counts.indexOf(least)];
  tries[[here, tunnel]] = least + 1;
  return tunnel;
}

// The tunnels to caves that the hunter has not been in.
function newTunnels(hunter) {
  const all = Object.keys(hunter.tunnels);
  return all.filter((tunnel) => hunter.tunnels[tunnel] === null);
}
