// Sorting, filtering and opening rows. The page is whole without it.
"use strict";
document.documentElement.classList.add("js");
const FILTER_FROM_ROWS = 5;
const collator = new Intl.Collator("en", { numeric: true });

// A table that needs no sideways scrolling can keep its header at the top of the window.
const fitting = new ResizeObserver((changes) => changes.forEach(({ target }) => fit(target)));

function fit(scroll) {
  scroll.classList.toggle("fits", scroll.firstElementChild.offsetWidth <= scroll.clientWidth + 1);
}

function setOpen(row, open) {
  const opener = row.rows[0].querySelector(".opener");
  if (!opener) return;
  const details = row.rows[1].cells[0].firstElementChild;
  row.classList.toggle("open", open);
  opener.setAttribute("aria-expanded", open);
  // Unlike `display: none`, this lets the browser's find-in-page look inside.
  if (open) details.removeAttribute("hidden");
  else details.setAttribute("hidden", "until-found");
  if (open) row.querySelectorAll(".table").forEach(enhance);
}

function highlight(element) {
  document.querySelector(".current")?.classList.remove("current");
  element?.classList.add("current");
}

// Every word must occur, but not as the end of its own negation: "ready" is not in "NotReady".
function matcher(query) {
  const joined = (text) => text.replace(/\b(?:not[ -]|un)ready\b/gi, "notready");
  const words = joined(query).split(/[\s/]+/).filter(Boolean);
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const patterns = escaped.map((word) => new RegExp(`(?<!\\b(?:not|un))${word}`, "i"));
  return (text) => {
    const plain = joined(text);
    return patterns.every((pattern) => pattern.test(plain));
  };
}

// Its cells, its keywords, and the names of the pods that it opens to.
function rowText(row) {
  const parts = [...row.rows[0].cells, ...row.querySelectorAll(".more th > a")];
  return [...parts.map((part) => part.textContent), row.dataset.keywords ?? ""].join(" ");
}

// A cell without a number, such as "unknown", counts as less than any number.
function compare(a, b) {
  if (!a.dataset.key && !b.dataset.key) return collator.compare(a.textContent, b.textContent);
  const [x, y] = [a, b].map((cell) => cell.dataset.key?.split(" ").map(Number) ?? [-Infinity]);
  return x[0] - y[0] || x.at(-1) - y.at(-1);
}

function showFirstRows(table) {
  const box = table.closest(".table");
  table.parentElement.scrollTop = 0;
  if (box.getBoundingClientRect().top < 0) box.scrollIntoView();
}

// In a nested table a row moves with the rows under it, and only among its siblings.
function sorted(rows, order) {
  const depth = (row) => Number(/\bd(\d)/.exec(row.rows[0].cells[0].className)?.[1] ?? 0);
  const families = [];
  for (const row of rows) {
    if (depth(row) > depth(rows[0])) families.at(-1).push(row);
    else families.push([row]);
  }
  families.sort((a, b) => order(a[0], b[0]));
  return families.flatMap(([head, ...rest]) => [head, ...sorted(rest, order)]);
}

function addSorting(table) {
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const before = header.getAttribute("aria-sort");
      const down = before ? before === "ascending" : header.classList.contains("number");
      headers.forEach((each) => each.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", down ? "descending" : "ascending");
      const cell = (row) => row.rows[0].cells[column];
      const order = (a, b) => (down ? -1 : 1) * compare(cell(a), cell(b));
      for (const row of sorted([...table.tBodies], order)) table.insertBefore(row, table.tFoot);
      showFirstRows(table);
    });
  });
}

function addFilter(box, table) {
  const bar = document.createElement("div");
  const input = document.createElement("input");
  const count = document.createElement("span");
  bar.className = "filter";
  input.type = "search";
  input.placeholder = "Filter";
  input.setAttribute("aria-label", `Filter by ${table.tHead.rows[0].cells[0].textContent} or any other column`);
  count.setAttribute("role", "status");
  bar.append(input, count);
  box.prepend(bar);
  input.addEventListener("input", () => {
    const matches = matcher(input.value);
    const rows = [...table.tBodies];
    for (const row of rows) row.hidden = !matches(rowText(row));
    const shown = rows.filter((row) => !row.hidden).length;
    count.textContent = input.value ? `${shown} of ${rows.length} rows match "${input.value}"` : "";
  });
}

function clearFilter(box) {
  const input = box.querySelector(":scope > .filter input");
  input.value = "";
  input.dispatchEvent(new Event("input"));
}

function enhance(box) {
  const table = box.querySelector("table");
  if (box.dataset.ready) return;
  box.dataset.ready = "yes";
  fitting.observe(table.parentElement);
  if (table.tBodies.length > 1) addSorting(table);
  if (table.tBodies.length >= FILTER_FROM_ROWS) addFilter(box, table);
}

function reveal() {
  const address = location.hash.slice(1);
  const target = document.getElementById(address) ?? cardAt(address);
  highlight(target);
  if (!target) return;
  for (let row = target.closest("tbody"); row; row = row.parentElement.closest("tbody")) {
    if (row.hidden) clearFilter(row.closest(".table"));
    setOpen(row, true);
  }
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
  // A long table scrolls in a box of its own, whose header is at the top of the box.
  const box = target.closest(".long:not(.more .long)");
  if (box && getComputedStyle(box.lastElementChild).maxHeight !== "none") box.scrollIntoView();
}

function toggle(opener) {
  const row = opener.closest("tbody");
  const open = !row.classList.contains("open");
  setOpen(row, open);
  highlight(open ? row : null);
  history.replaceState(null, "", open ? opener.hash : location.href.split("#")[0]);
}

document.querySelectorAll(".table:not(.more .table)").forEach(enhance);
document.querySelectorAll(".opener").forEach((opener) => setOpen(opener.closest("tbody"), false));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.classList.contains("opener")) {
    event.preventDefault();
    toggle(link);
  } else if (link?.hash && link.hash === location.hash) {
    event.preventDefault();
    reveal();
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === " " && event.target.matches(".opener")) {
    event.preventDefault();
    toggle(event.target);
  }
});
document.addEventListener("beforematch", (event) => {
  const row = event.target.closest("tbody");
  if (row) setOpen(row, true);
});
addEventListener("hashchange", reveal);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
// The browser goes to the address once more when the page has loaded.
addEventListener("load", () => requestAnimationFrame(reveal));
