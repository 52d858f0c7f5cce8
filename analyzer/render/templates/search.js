// The search over every object, whether or not the page has a row for it. search_index.py writes what this reads.
const MOST_RESULTS = 50;
const CARD = "found/";
const indexText = document.getElementById("search-index");
let index;

function readIndex() {
  const [wordLine, ...lines] = indexText.content.textContent.split("\n");
  const words = wordLine.split("|");
  let name = "";
  return lines.map((line, position) => {
    const [shared, rest, kind, state, address, ...related] = line.split("|");
    name = [...name].slice(0, Number(shared)).join("") + rest;
    const kinds = words[kind].split(" ");
    return { name, kinds, state: words[state], address: address || CARD + position, related: related.map(Number) };
  });
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function linkTo(entry) {
  return Object.assign(element("a", `${entry.kinds[0]} ${entry.name}`), { href: `#${entry.address}` });
}

function about(entry) {
  const parts = [entry.state, ...entry.related.map((position) => linkTo(index[position]))].filter(Boolean);
  return parts.flatMap((part) => [" \u00b7 ", part]).slice(1);
}

function result(entry) {
  return element("li", linkTo(entry), element("small", ...about(entry)));
}

function commandFor(entry) {
  const quoted = (word) => (/^\w[\w.:-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const [name, ...above] = entry.name.split("/").reverse();
  const words = [quoted(entry.kinds[0]), quoted(name), ...above.slice(0, 1).map((each) => `-n ${quoted(each)}`)];
  return indexText.dataset.command.replace("OBJECT", () => words.join(" "));
}

// What an object opens to if the page has no row for it.
function cardAt(address) {
  if (!indexText || !address.startsWith(CARD)) return null;
  index ??= readIndex();
  const position = Number(address.slice(CARD.length));
  const entry = index[position];
  if (!entry) return null;
  const pods = index.filter((each) => each.related.includes(position));
  const listed = pods.slice(0, MOST_RESULTS).map((pod) => element("li", linkTo(pod), ` ${pod.state}`));
  if (pods.length > MOST_RESULTS) listed.push(element("li", `and ${pods.length - MOST_RESULTS} more pods`));
  const card = element(
    "aside",
    element("h2", `${entry.kinds[0]} ${entry.name}`),
    element("p", ...about(entry)),
    element("ul", ...listed),
    element("p", "For all of it: ", element("code", commandFor(entry))),
  );
  document.querySelector(".found")?.remove();
  document.querySelector("main").prepend(Object.assign(card, { id: address, className: "card found" }));
  return card;
}

// First what the words name in full, as in `deployment/web` or `shop/web`.
function find(query) {
  const matches = matcher(query);
  const words = query.toLowerCase().split(/[\s/]+/);
  const found = index.filter((entry) => matches(`${entry.kinds.join(" ")} ${entry.name} ${entry.state}`));
  const score = (entry) => {
    const parts = entry.name.toLowerCase().split("/");
    const whole = words.filter((word) => parts.includes(word) || entry.kinds.includes(word));
    return whole.length + words.includes(parts.at(-1));
  };
  const scored = found.map((entry) => [score(entry), entry]);
  return scored.sort((a, b) => b[0] - a[0]).map(([, entry]) => entry);
}

function addSearch(box) {
  const input = box.querySelector("input");
  const results = box.querySelector(".results");
  function show() {
    const query = input.value.trim();
    results.hidden = !query;
    if (!query) return;
    index ??= readIndex();
    const found = find(query);
    const count = `${found.length.toLocaleString("en")} of ${index.length.toLocaleString("en")} objects match`;
    results.firstChild.textContent = found.length > MOST_RESULTS ? `${count}; showing the first ${MOST_RESULTS}` : count;
    results.lastChild.replaceChildren(...found.slice(0, MOST_RESULTS).map(result));
  }
  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  box.addEventListener("keydown", (event) => {
    const stops = [input, ...results.querySelectorAll("li > a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && event.target === input) stops[1]?.click();
    if (!step) return;
    event.preventDefault();
    results.hidden = !input.value.trim();
    const at = stops.indexOf(event.target.closest("li")?.firstChild ?? input);
    stops[(at + step + stops.length) % stops.length].focus();
  });
  document.addEventListener("click", (event) => {
    if (!box.contains(event.target) || event.target.closest("a")) results.hidden = true;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") results.hidden = true;
    if (event.key === "/" && !event.target.matches("input")) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}

document.querySelectorAll(".search").forEach(addSearch);
reveal();
