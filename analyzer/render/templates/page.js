// Sorting, filtering and opening rows. The page is whole without it.
"use strict";
document.documentElement.classList.add("js");
const FILTER_FROM_ROWS = 5;
const collator = new Intl.Collator("en", { numeric: true });

function setOpen(row, open) {
  const opener = row.rows[0].querySelector(".opener");
  if (!opener) return;
  row.classList.toggle("open", open);
  opener.setAttribute("aria-expanded", open);
  if (open) row.querySelectorAll(".table").forEach(enhance);
}

function compare(a, b) {
  if (a.dataset.key && b.dataset.key) return a.dataset.key - b.dataset.key;
  return collator.compare(a.textContent, b.textContent);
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
    const words = input.value.toLowerCase().split(/\s+/);
    const rows = [...table.tBodies];
    for (const row of rows) {
      const text = [...row.rows[0].cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    count.textContent = input.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  });
}

function enhance(box) {
  const table = box.querySelector("table");
  if (box.dataset.ready || table.tBodies.length < 2) return;
  box.dataset.ready = "yes";
  addSorting(table);
  if (table.tBodies.length >= FILTER_FROM_ROWS) addFilter(box, table);
}

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  for (let row = target?.closest("tbody"); row; row = row.parentElement.closest("tbody")) {
    row.hidden = false;
    setOpen(row, true);
  }
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView();
}

document.querySelectorAll(".table:not(.more .table)").forEach(enhance);
document.querySelectorAll(".opener").forEach((opener) => opener.setAttribute("aria-expanded", false));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.classList.contains("opener")) {
    event.preventDefault();
    const row = link.closest("tbody");
    setOpen(row, !row.classList.contains("open"));
    history.replaceState(null, "", link.hash);
  } else if (link?.hash && link.hash === location.hash) {
    reveal();
  }
});
addEventListener("hashchange", reveal);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
reveal();
