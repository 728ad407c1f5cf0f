// Applies the patches of tagfeed.tokui to a page.
(() => {
  // A form's fields hide its own properties: with a field named "id", form.id is that field.
  const get = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);
  const call = (node, name, ...args) => get(node, name).apply(node, args);
  const children = (node) => [...get(node, "childNodes")];

  // What tells one element that holds a visitor's doings from another. Others have no key.
  function key(node) {
    if (!(node instanceof Element)) return "";
    const id = call(node, "getAttribute", "id");
    if (id) return "#" + id;
    const stateful = "input:not([type=hidden],[type=submit]),select,textarea,button,summary";
    const first = call(node, "matches", stateful) ? node : call(node, "querySelector", stateful);
    if (!first) return "";
    const choice = first.matches("button,[type=radio],[type=checkbox]") ? first.value : "";
    return [get(node, "nodeName"), first.name || first.textContent, choice].join(" ");
  }

  // Makes the nodes `olds`, which stand before `end`, like `news`. What can stay is not touched,
  // and so keeps its focus, its typed text and its scroll position.
  function morph(parent, olds, news, end) {
    const oldKeys = olds.map(key), newKeys = news.map(key), wanted = new Set(newKeys);
    const places = new Map();
    oldKeys.forEach((each, at) => each && (places.get(each)?.push(at) ?? places.set(each, [at])));
    let at = 0;
    news.forEach((fresh, index) => {
      const same = places.get(newKeys[index]) ?? [];
      while (same[0] < at) same.shift();
      const isSpare = at < olds.length && !(oldKeys[at] && wanted.has(oldKeys[at]));
      const match = same.shift() ?? (isSpare ? at : -1);
      if (match < 0 || !isAlike(olds[match], fresh)) {
        return call(parent, "insertBefore", fresh, olds[at] ?? end);
      }
      while (at < match) call(olds[at++], "remove");
      update(olds[at++], fresh);
    });
    olds.slice(at).forEach((old) => call(old, "remove"));
  }

  function isAlike(old, fresh) {
    if (get(old, "nodeName") !== get(fresh, "nodeName")) return false;
    const isField = old instanceof Element && call(old, "matches", "input,select,textarea");
    return !isField || (old.type === fresh.type && key(old) === key(fresh));
  }

  function update(old, fresh) {
    if (!(old instanceof Element)) {
      if (old.data !== fresh.data) old.data = fresh.data;
      return;
    }
    const differs = (name) => call(old, "getAttribute", name) !== call(fresh, "getAttribute", name);
    // What is open or chosen is the visitor's to say, unless this update is about just that.
    const isOrdered = differs("data-turn");
    const chosen = ["checked", "selected"].filter((name) => name in old && differs(name));
    if (isOrdered && old instanceof HTMLDialogElement && !fresh.open) old.close();
    for (const name of new Set([old, fresh].flatMap((each) => call(each, "getAttributeNames")))) {
      const value = call(fresh, "getAttribute", name);
      if (!differs(name) || (name === "open" && !isOrdered)) continue;
      if (value === null) call(old, "removeAttribute", name);
      else call(old, "setAttribute", name, value);
    }
    if (isOrdered && old instanceof HTMLInputElement) chosen.push("checked");
    for (const name of chosen) old[name] = call(fresh, "hasAttribute", name);
    call(old, "normalize");
    morph(old, children(old), children(fresh), null);
  }

  function apply({ target, swap, html }) {
    const element = document.getElementById(target);
    if (!element) throw new Error(`tagfeed: the page has no element with the id "${target}"`);
    const template = document.createElement("template");
    template.innerHTML = html;
    const fresh = template.content;
    if (swap === "innerHTML") morph(element, children(element), children(fresh), null);
    else if (swap === "outerHTML") {
      morph(get(element, "parentNode"), [element], children(fresh), get(element, "nextSibling"));
    } else {
      const methods = { beforeend: "append", beforebegin: "before", afterend: "after" };
      call(element, methods[swap] ?? "remove", fresh);
    }
  }

  // Applies the lines of JSON in a response, or a promise of one, as they arrive.
  async function follow(response) {
    response = await response;
    if (!response.ok) throw new Error(`tagfeed: ${response.url} answered ${response.status}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read; !(read = await reader.read()).done; ) {
      const lines = read.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      for (const line of lines) if (line) apply(JSON.parse(line));
    }
  }

  globalThis.tagfeed = { apply, follow };
  document.addEventListener("DOMContentLoaded", () => {
    for (const element of document.querySelectorAll("[data-patches]")) {
      element.ariaBusy = "true";
      follow(fetch(element.dataset.patches)).finally(() => (element.ariaBusy = null));
    }
  });
})();
