const WRONG_FIELD = /^The field (\w+) is wrong:/;

/** Something that cannot be done, with a sentence for the user. Any other error is a bug. */
export class Refusal extends Error {
  constructor(code, message) {
    super(forPeople(message));
    this.code = code;
    /** The field of the request that was wrong, if one was. */
    this.field = message?.match(WRONG_FIELD)?.[1];
  }
}

/** The server names a field of its request, which nobody sees. As in protocol/explaining.py. */
function forPeople(message = "") {
  const subject = (field) =>
    field === "to" ? "That" : `The ${field.replace(/_ms$/, "").replaceAll("_", " ")}`;
  return message
    .replace(WRONG_FIELD, (_, field) => `${subject(field)} will not do:`)
    .replace(/^\w+_ms\b/, subject);
}

/** The error, if it is a refusal. A bug goes on to the console. */
export function refusalOf(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
