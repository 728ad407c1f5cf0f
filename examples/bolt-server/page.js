// Draws a workspace's updates. Whatever the model wrote goes in as text, and never as HTML.
const $ = (id) => document.getElementById(id);
const SAMPLES = ["Build a tip calculator", "Add a tip slider and a dark theme", "Fix what failed"];

let stored = []; // The paths that the server has.
let marks = new Map(); // The status of each path that the latest reply named.
let open = null;
let view = 0; // Counts changes of view, so that a late answer does not cover a newer one.
let loads = 0;

function add(parent, tag, className = "", text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(element);
}

// Makes a change, and stays at the end of the element if the reader was there.
function following(element, change) {
  const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 60;
  change();
  if (atEnd) element.scrollTop = element.scrollHeight;
}

function note(text, bad = false) {
  $("welcome")?.remove();
  add($("log"), "p", bad ? "note bad" : "note", text).scrollIntoView();
}

function drawTree() {
  const arriving = [...marks.keys()].filter((path) => marks.get(path) === "pending");
  const paths = [...new Set([...stored, ...arriving])].sort();
  $("tree").replaceChildren();
  const lists = new Map(paths.length ? [["", add($("tree"), "ul")]] : []);
  for (const path of paths) {
    const names = path.split("/");
    let folder = "";
    for (const name of names.slice(0, -1)) {
      if (!lists.has(`${folder}${name}/`)) {
        const item = add(lists.get(folder), "li");
        add(item, "span", "", name);
        lists.set(`${folder}${name}/`, add(item, "ul"));
      }
      folder += `${name}/`;
    }
    const button = add(add(lists.get(folder), "li"), "button", "", names.at(-1));
    Object.assign(button, { title: path, ariaCurrent: path === open, onclick: () => show(path) });
    if (marks.has(path)) button.dataset.status = marks.get(path);
  }
}

function display(path, title, text, writing = false) {
  open = path;
  $("name").textContent = title;
  $("code").textContent = text;
  $("code").classList.toggle("writing", writing);
  drawTree();
  return ++view;
}

async function show(path) {
  const asked = ++view;
  const { text } = await load(path);
  if (asked !== view) return;
  if (text === null) display(null, "No file is open", "");
  else display(path, path, text);
}

async function load(path = "") {
  const asked = ++loads;
  const project = await (await fetch(`project?${new URLSearchParams({ path })}`)).json();
  if (asked === loads) stored = project.paths;
  $("model").textContent = project.model ?? "Sample replies";
  drawTree();
  return project;
}

async function settle() {
  const { model, turns } = await load();
  if (!model) $("message").value ||= SAMPLES[turns % SAMPLES.length];
  await show(stored.includes(open) ? open : stored.at(0));
}

// Returns a function that draws each update of one reply.
function replyView() {
  const actions = [];
  let list = null;
  let paragraph = null;
  let blanks = "";

  function prose({ type, text }) {
    const fresh = paragraph !== $("log").lastElementChild || paragraph.className !== type;
    const all = fresh ? text.trimStart() : blanks + text;
    blanks = all.slice(all.trimEnd().length);
    if (!all.trim()) return;
    if (fresh) paragraph = add($("log"), "p", type);
    paragraph.append(all.trimEnd());
  }

  function artifact({ title, id }) {
    const card = add($("log"), "div", "artifact");
    add(card, "h3", "", title || id || "Changes");
    list = add(card, "ul");
  }

  function action({ index, kind, path, attrs }) {
    if (!list) artifact({});
    const row = add(list, "li", "action");
    const name = add(row, "code", "", [path, attrs.to].filter(Boolean).join(" → "));
    name.dataset.kind = kind;
    const [label, reason, link] = [["span", "status"], ["p", "reason"], ["a"]].map((each) => add(row, ...each));
    actions[index] = { path, row, name, label, reason, link, output: add(row, "pre") };
    status({ index, status: "pending", reason: "", url: "", changed: [] });
    if (path) actions[index].view = display(path, kind === "file" ? path : `${path} (${kind})`, "", true);
  }

  function body({ index, text }) {
    const { path, name, view: own } = actions[index];
    const target = path ? own === view && $("code") : name;
    if (!target) return;
    const piece = target.firstChild ? text : text.replace(/^[\r\n]+/, "");
    if (piece) following(target, () => target.append(piece));
  }

  function output({ index, text }) {
    const { output } = actions[index];
    const plain = (output.textContent + text).replace(/\x1b\[[0-9;?]*[A-Za-z]/g, "");
    following(output, () => (output.textContent = plain.slice(-20000).trimStart()));
  }

  function status({ index, status, reason, url, changed }) {
    const each = actions[index];
    const [first, ...rest] = reason.split("\n");
    each.row.dataset.status = each.label.textContent = status;
    each.reason.textContent = first;
    if (rest.length) each.output.textContent = rest.join("\n");
    if (/^https?:/.test(url)) Object.assign(each.link, { href: url, textContent: url, target: "_blank" });
    if (!each.path) return;
    for (const path of [each.path, ...changed]) marks.set(path, status);
    if (changed.length) {
      stored = [...new Set([...stored, ...changed])];
      load();
    }
    if (each.view === view && !["pending", "running"].includes(status)) show(changed[0] ?? each.path);
    drawTree();
  }

  const handlers = {
    text: prose, reasoning: prose, artifact, action, body, output, status,
    "artifact-end": () => (list = null),
    notice: ({ message }) => note(message),
    done: ({ error }) => error && note(`The reply failed (${error}). The server's log says why.`, true),
  };
  return (update) => following($("log"), () => handlers[update.type]?.(update));
}

async function* updates(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read()).done; ) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function busy(on) {
  $("send").hidden = $("undo").disabled = on;
  $("stop").hidden = !on;
  $("force")?.remove();
}

$("ask").onsubmit = async (event) => {
  event.preventDefault();
  const message = $("message").value.trim();
  if (!message || $("send").hidden) return;
  const stop = new AbortController();
  $("stop").onclick = () => stop.abort();
  $("welcome")?.remove();
  $("message").value = "";
  marks = new Map();
  busy(true);
  add($("log"), "p", "user", message).scrollIntoView();
  const draw = replyView();
  let done = false;
  try {
    const headers = { "Content-Type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify({ message }), signal: stop.signal };
    const response = await fetch("chat", request);
    if (!response.ok) throw new Error(`status ${response.status}`);
    for await (const update of updates(response)) {
      draw(update);
      done = update.type === "done";
    }
    if (!done) throw new Error("it ended early");
  } catch (error) {
    if (stop.signal.aborted) note("Stopped.");
    else if (!done) note(`The connection to the server failed: ${error.message}`, true);
  }
  for (const row of document.querySelectorAll(".action:is([data-status=pending], [data-status=running])")) {
    const serves = row.querySelector("a[href]");
    if (!done && !serves) row.dataset.status = row.querySelector(".status").textContent = "stopped";
  }
  marks = new Map([...marks].filter(([, status]) => status !== "pending"));
  await settle().finally(() => busy(false));
};

$("message").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("ask").requestSubmit();
};

async function undo(force) {
  $("force")?.remove();
  const response = await fetch(`undo?force=${force}`, { method: "POST" });
  const answer = await response.json();
  if (!response.ok) {
    note(`Refused: ${answer.reason}.`, true);
    if (!answer.edited.length) return;
    const button = add($("log"), "button", "", "Undo anyway");
    Object.assign(button, { id: "force", onclick: () => undo(true) }).scrollIntoView();
    return;
  }
  marks = new Map();
  if (answer.length && !answer.includes(open)) open = answer[0];
  await settle();
  note(answer.length ? `Took back the changes to ${answer.join(", ")}.` : "There is nothing to undo.");
}

$("undo").onclick = () => undo(false).catch((error) => note(`The undo failed: ${error.message}`, true));
settle();
