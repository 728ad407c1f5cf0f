// Runs TokUI's own parser, from the checkout named by the first argument.
// Each line in is a JSON list of fragments. Each line out is the tree that the client would build.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

const load = (name) => createRequire(import.meta.url)(resolve(process.argv[2], "src/core", name));
const { TokUIParser, setVariantHints } = load("parser.js");
setVariantHints(load("renderer.js").VARIANTS);

for await (const line of createInterface({ input: process.stdin })) {
  const stack = [{ children: [] }];
  const parser = new TokUIParser(
    (node) => {
      const { children } = stack.at(-1);
      if (node._stream === "close") return stack.pop();
      if (node.type === "_text") {
        const before = typeof children.at(-1) === "string" ? children.pop() : "";
        return children.push(before + node.content);
      }
      children.push({ tag: node.type, attrs: node.attrs, content: node.content, children: [] });
      if (node._stream === "open") stack.push(children.at(-1));
    },
    { streaming: true },
  );
  parser.startStream();
  for (const fragment of JSON.parse(line)) parser.feed(fragment);
  parser.endStream();
  console.log(JSON.stringify(stack[0].children));
}
