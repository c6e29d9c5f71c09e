// Keeps one slip of the hand from acting twice. Buttons that are meant to be hammered are exempt.

const REPEATABLE = ".square, .repeatable";

function ignore(event) {
  const control = event.target.closest?.("button, a");
  if (!control || control.matches(REPEATABLE)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** The second half of a double click may land on a button that the first has just put there. */
export function ignoreRepeats() {
  const held = ({ repeat, key }) => repeat && (key === "Enter" || key === " ");
  addEventListener("click", (event) => event.detail > 1 && ignore(event), { capture: true });
  addEventListener("keydown", (event) => held(event) && ignore(event), { capture: true });
}
