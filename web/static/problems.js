// The list of problems: filters as you type. The server does the filtering.

const form = /** @type {HTMLFormElement | null} */ (document.querySelector(".filters"));
let newest = 0;

/** @param {HTMLFormElement} filters */
async function showMatches(filters) {
  const query = new URLSearchParams();
  const own = ++newest;

  new FormData(filters).forEach((value, name) => value && query.set(name, String(value)));
  const address = query.toString() ? `/?${query}` : "/";
  const text = await (await fetch(address)).text();
  const found = new DOMParser().parseFromString(text, "text/html").getElementById("found");
  const shown = document.getElementById("found");

  if (own === newest && found && shown) {
    shown.replaceChildren(...Array.from(found.childNodes));
    history.replaceState(null, "", address);
  }
}

if (form) {
  const button = /** @type {HTMLElement} */ (form.querySelector("button"));

  button.hidden = true;
  form.addEventListener("input", () => showMatches(form).catch(() => { button.hidden = false; }));
}
