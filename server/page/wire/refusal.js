/** Something that cannot be done, with a sentence for the user. Any other error is a bug. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The error, if it is a refusal. A bug goes on to the console. */
export function refusalOf(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
