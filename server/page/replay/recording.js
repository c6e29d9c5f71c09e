// Reads a recording: gzipped JSON Lines, a header and then records. See protocol/recording.py.

import { bytesOf } from "../parts/files.js";
import { Refusal } from "../wire/refusal.js";
import { FACINGS } from "../wire/view.js";

const FORMAT = "diamond-mine-recording";
const VERSION = 1;
const MAX_TEXT = 2 ** 28;
const PIECE_BYTES = 2 ** 16;

const isGzip = (bytes) => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Tells a dropped recording from a dropped maze. */
export async function isRecording(file) {
  const start = await bytesOf(new File([file.slice(0, 100)], file.name));
  return isGzip(start) || new TextDecoder().decode(start).includes(FORMAT);
}

/** {header, records, cutShort}. A recording that was cut short is read up to the cut. */
export async function readRecording(file) {
  const refuse = (cause, line) =>
    new Refusal("bad_file", `${file.name}${line ? `:${line}` : ""}: ${cause}`);
  const bytes = await bytesOf(file);
  const decoder = new TextDecoder();
  const records = [];
  let [header, isSound, rest, size] = [null, null, "", 0];
  for await (const piece of isGzip(bytes) ? inflate(bytes, refuse) : [bytes]) {
    size += piece.length;
    if (size > MAX_TEXT) throw refuse("it is too long for a browser; use mine-client replay");
    const lines = decoder.decode(piece, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const fields of lines.map(parse)) {
      if (header === null) {
        header = checkedHeader(fields, refuse);
        isSound = recordCheck(header.view);
      } else if (isSound(fields)) {
        records.push(fields);
      } else {
        throw refuse("the record is damaged", records.length + 2);
      }
    }
  }
  header ??= checkedHeader(null, refuse);
  return { header, records, cutShort: !["end", "stop"].includes(records.at(-1)?.input) };
}

/**
 * A stream that fails throws away what was not yet read, and one that was cut short fails when it
 * is closed. So it is never closed: each piece is read out before the next goes in.
 */
async function* inflate(bytes, refuse) {
  const { readable, writable } = new DecompressionStream("gzip");
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const { port1, port2 } = new MessageChannel();
  // Unlike a timer's, this wait is not drawn out in a hidden tab.
  const nextTask = () =>
    new Promise((resolve) => {
      port1.onmessage = () => resolve(null);
      port2.postMessage(null);
    });
  let reading = reader.read();
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    const drained = () => written.then(nextTask);
    const written = writer.write(bytes.subarray(start, start + PIECE_BYTES));
    for (;;) {
      const read = await Promise.race([reading, drained()]).catch(() => {
        throw refuse("the recording is damaged");
      });
      if (!read?.value) break;
      reading = reader.read();
      reading.catch(() => {});
      yield read.value;
    }
  }
}

function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

function checkedHeader(header, refuse) {
  if (header?.format !== FORMAT) {
    throw refuse("not a recording; mine-arena run --record and mine-server --record make them");
  }
  if (header.version > VERSION) {
    const cause = `recording version ${header.version} is newer than this page, which reads version ${VERSION}`;
    throw refuse(`${cause}; upgrade diamond-mine`);
  }
  const { view } = header;
  const sound =
    view?.settings &&
    view.width > 0 &&
    view.height > 0 &&
    view.rows?.length === view.height &&
    each(view.rows, (row) => isText(row) && row.length === view.width) &&
    each(view.miners, (miner) => miner?.x >= 0 && isText(miner.name) && isText(miner.team ?? "")) &&
    patchCheck(view)({ ...view, store: view.store ?? {} }, true);
  if (!sound) throw refuse("the header is damaged", 1);
  return header;
}

const each = (list, test) => Array.isArray(list) && list.every(test);
const isText = (value) => typeof value === "string";
const isCount = (value) => Number.isInteger(value) && value >= 0;

function recordCheck(view) {
  const isPatch = patchCheck(view);
  const isStep = (step) => step?.request && FACINGS.includes(step.reply?.facing);
  return (record) =>
    isCount(record?.t) && each(record.steps ?? [], isStep) && record.patch && isPatch(record.patch);
}

/** A test of whether a patch leaves a view that can be drawn. A header's view may have `more`. */
function patchCheck({ width, height, miners }) {
  const players = new Set(miners.map((miner) => miner.player));
  const isInside = (x = 0, y = 0) => isCount(x) && isCount(y) && x < width && y < height;
  const isMiner = (miner) =>
    players.has(miner?.player) &&
    isInside(miner.x, miner.y) &&
    isCount(miner.diamonds ?? 0) &&
    FACINGS.includes(miner.facing ?? "north");
  const tests = {
    state: isText,
    duration_ms: isCount,
    ms_left: isCount,
    step_delay_ms: isCount,
    store: (store) => isCount(store?.x) && isInside(store.x, store.y),
    cells: (cells) => each(cells, (cell) => cell?.[2] === "." && isInside(cell[0], cell[1])),
    miners: (changes) => each(changes, isMiner),
    result: (result) =>
      result === null ||
      ([result.winners, result.teams, result.miners].every(Array.isArray) &&
        [result.diamonds, result.mined, result.carried_out, result.out].every(isCount)),
  };
  return (patch, more = false) =>
    Object.entries(patch).every(([key, value]) =>
      Object.hasOwn(tests, key) ? tests[key](value) : more,
    );
}
