// The pages about courses work without this. It filters and sorts tables of students, suggests the
// browser's time zone, and asks before removing anyone.

/**
 * @param {HTMLTableElement} table
 * @param {HTMLInputElement} filter
 */
function addFilter(table, filter) {
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const wanted = filter.value.toLowerCase().trim();

    for (const row of table.tBodies[0].rows) {
      const text = (row.cells[0].textContent ?? "").toLowerCase();
      row.hidden = !text.includes(wanted);
    }
  });
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const numeric = heading.dataset.sort === "number";
  const first = numeric ? "descending" : "ascending";
  const second = numeric ? "ascending" : "descending";
  const order = heading.getAttribute("aria-sort") === first ? second : first;
  const collator = new Intl.Collator(undefined, { numeric: true });

  const rows = [...table.tBodies[0].rows].map((row) => {
    const text = (row.cells[heading.cellIndex].textContent ?? "").trim();
    const number = parseFloat(text);
    return { row, text, number: Number.isNaN(number) ? -1 : number };
  });
  rows.sort((a, b) => (order === "ascending" ? 1 : -1) *
    (numeric ? a.number - b.number : collator.compare(a.text, b.text)));

  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  table.tBodies[0].append(...rows.map(({ row }) => row));
}

/** @param {HTMLTableElement} table */
function addSorters(table) {
  for (const heading of table.rows[0].cells) {
    if (!heading.dataset.sort) continue;

    const button = document.createElement("button");
    button.type = "button";
    button.className = "sorter";
    button.setAttribute("aria-label", `Sort by ${heading.textContent}`);
    button.addEventListener("click", () => sortBy(table, heading));
    (heading.querySelector("small") ?? heading).append(button);
  }
}

const students = document.querySelector("#students");
const studentFilter = document.querySelector("#student-filter");
if (students instanceof HTMLTableElement && studentFilter instanceof HTMLInputElement) {
  addFilter(students, studentFilter);
  addSorters(students);
}

const zone = document.querySelector("#time-zone");
if (zone instanceof HTMLInputElement && !zone.value) {
  zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
