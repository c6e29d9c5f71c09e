// Numbers and lists as people read them.

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

/** `4:07`, or `1:04:07`. */
export function clock(seconds) {
  const two = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
}

/** `Ada, Bo and 3 more`. */
export function listed(names, most = 4) {
  const more = names.length > most ? [`${number(names.length - most + 1)} more`] : [];
  const shown = more.length ? names.slice(0, most - 1) : names;
  return new Intl.ListFormat("en-GB").format([...shown, ...more]);
}

/** One word of a command. Double quotes suit every shell, unless it would look inside them. */
export function quoted(word) {
  if (/^[\p{L}\p{N}_.:/+-]+$/u.test(word)) return word;
  return /["$`\\!%]/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
}

export const flagsOf = (flags) =>
  Object.entries(flags).flatMap(([name, value]) => (value ? [`--${name} ${quoted(value)}`] : []));
