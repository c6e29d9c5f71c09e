const WRONG_FIELD = /^The field (\w+) is wrong:/;

/** Something that cannot be done, with a sentence for the user. Any other error is a bug. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * The server's refusal of the page's own request. It may start with the name of a `field`, which
 * nobody has seen, so that is put in plain words, as in protocol/explaining.py.
 */
export function refusalIn({ error, message }) {
  const subject = (field) =>
    field === "to" ? "That" : `The ${field.replace(/_ms$/, "").replaceAll("_", " ")}`;
  const text = message
    .replace(WRONG_FIELD, (_, field) => `${subject(field)} will not do:`)
    .replace(/^\w+_ms\b/, subject);
  return Object.assign(new Refusal(error, text), { field: message.match(WRONG_FIELD)?.[1] });
}

/** The error, if it is a refusal. A bug goes on to the console. */
export function refusalOf(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
