// Times a JavaScript parser: node peers.mjs KIND MODULE, with the streams as JSON on standard input.
// It prints the best round in seconds.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [kind, path] = process.argv.slice(2);
const input = readFileSync(0, "utf8");
const peer =
  kind === "tokui" ? createRequire(import.meta.url)(resolve(path)) : await import(pathToFileURL(path));

let seen = 0;
const count = () => seen++;
const bolt = () => new peer.StreamingMessageParser({ callbacks: { onActionClose: count } });
const read = {
  // As bolt.new's app and its tests call it: the message grows by each chunk.
  bolt(chunks) {
    const parser = bolt();
    let message = "";
    for (const chunk of chunks) parser.parse("m", (message += chunk));
  },
  // Without the cost of joining: views of a reply that is already whole, which no live stream has.
  prefixes(chunks, whole) {
    const parser = bolt();
    let length = 0;
    for (const chunk of chunks) parser.parse("m", whole.slice(0, (length += chunk.length)));
  },
  tokui(chunks) {
    const parser = new peer.TokUIParser(count, { streaming: true });
    parser.startStream();
    for (const chunk of chunks) parser.feed(chunk);
    parser.endStream();
  },
}[kind];

const print = console.log;
console.log = console.warn = () => {};
let best = Infinity;
// The early rounds warm the compiler up.
for (let round = 0, began = Date.now(); round < 10 || Date.now() - began < 1500; round++) {
  const streams = JSON.parse(input);
  const wholes = streams.map((chunks) => chunks.join(""));
  const start = process.hrtime.bigint();
  streams.forEach((chunks, index) => read(chunks, wholes[index]));
  best = Math.min(best, Number(process.hrtime.bigint() - start) / 1e9);
}
if (!seen) throw new Error("the peer reported nothing");
print(best);
