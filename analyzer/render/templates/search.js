
// The search over every name, whether or not the page has a row for it. search_index.py writes what this reads.
const MOST_RESULTS = 50;

function readIndex() {
  const [wordLine, ...lines] = document.getElementById("search-index").content.textContent.split("\n");
  const words = wordLine.split("|");
  let name = "";
  return lines.map((line) => {
    const [shared, rest, kind, state, address, ...related] = line.split("|");
    name = [...name].slice(0, Number(shared)).join("") + rest;
    return { name, kind: words[kind], state: words[state], address, related };
  });
}

function nameOf(entry, address) {
  const element = document.createElement(address ? "a" : "span");
  element.textContent = `${entry.kind} ${entry.name}`;
  if (address) element.href = `#${address}`;
  return element;
}

function result(entry, index) {
  const item = document.createElement("li");
  const about = document.createElement("small");
  const parts = entry.related.map((position) => nameOf(index[position], index[position].address));
  if (entry.state) parts.unshift(entry.state);
  if (!entry.address) parts.push("no details on this page");
  about.append(...parts.flatMap((part) => [" \u00b7 ", part]).slice(1));
  item.append(nameOf(entry, entry.address), about);
  return item;
}

function find(query, index) {
  const matches = matcher(query);
  const found = index.filter((entry) => matches(`${entry.kind}/${entry.name} ${entry.state}`));
  const isExact = (entry) => entry.name === query || entry.name.endsWith(`/${query}`);
  return [...found.filter(isExact), ...found.filter((entry) => !isExact(entry))];
}

function addSearch(box) {
  const input = box.querySelector("input");
  const results = box.querySelector(".results");
  let index;
  function show() {
    const query = input.value.trim();
    results.hidden = !query;
    if (!query) return;
    index ??= readIndex();
    const found = find(query, index);
    const count = `${found.length.toLocaleString("en")} of ${index.length.toLocaleString("en")} names match`;
    results.firstChild.textContent = found.length > MOST_RESULTS ? `${count}; showing the first ${MOST_RESULTS}` : count;
    results.lastChild.replaceChildren(...found.slice(0, MOST_RESULTS).map((entry) => result(entry, index)));
  }
  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") results.querySelector("li:first-child > a")?.click();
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
