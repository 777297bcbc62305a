// A problem's page: the statement's TeX, the editor, and Run and Submit without leaving it.
import {Draft} from "./draft.js";
import {bindKeys, createEditor, markDiagnostics} from "./editor.js";
import {ask, follow, showProgress} from "./follow.js";

/** @param {string} id */
function element(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

const form = /** @type {HTMLFormElement} */ (document.querySelector(".solution"));
const {viewer = ""} = document.body.dataset;
const {problem = "", starter = "", refused} = form.dataset;
const buttons = Array.from(form.querySelectorAll("button[name=action]"));
const draft = new Draft(problem, viewer);
const saved = refused === undefined ? draft.read() : null;
const editor = createEditor(element("source"), saved === null ? element("source").value : saved,
  {screenReaderLabel: "Your solution"});

let fileName = `${problem}.cu`;
let clearMarks = () => {};
let busy = false;

/** @param {unknown} [error] */
function showTrouble(error) {
  element("trouble").textContent = error instanceof Error ? error.message : "";
  element("trouble").hidden = !error;
}

/** The page's form token is stale if its user has since signed in again, in another tab. */
async function formToken() {
  const html = await ask("/", {}, element("progress"));
  const page = new DOMParser().parseFromString(html, "text/html");
  const {viewer: current = "", csrf = ""} = page.body.dataset;

  if (viewer && current && current !== viewer)
    throw new Error(`You are now signed in as ${current}. Reload the page.`);
  return csrf;
}

/**
 * The key lets a request be sent again without being submitted twice.
 * @param {string} source
 * @param {boolean} isRun
 * @returns {Promise<number>} its id
 */
async function send(source, isRun) {
  const body = JSON.stringify({
    problem,
    source,
    file_name: fileName,
    device: new FormData(form).get("device"),
    run: isRun ? element("sizes").value : null,
    request_key: crypto.getRandomValues(new Uint32Array(4)).join("-"),
  });
  const headers = {"Content-Type": "application/json", "X-CSRF-Token": await formToken()};

  return JSON.parse(
    await ask("/api/submissions", {method: "POST", headers, body}, element("progress"))).id;
}

/**
 * @param {number} id
 * @param {string} source as it was sent; marks would be misplaced on any other
 */
async function showReport(id, source) {
  const html = await ask(`/submissions/${id}/report`, {}, element("progress"));
  const parsed = new DOMParser().parseFromString(html, "text/html");

  // These tables need more room than the editor's column has.
  element("below").replaceChildren(...Array.from(parsed.querySelectorAll(".full-width")));
  element("report").replaceChildren(...Array.from(parsed.body.childNodes));
  /** @type {HTMLAnchorElement} */ (element("permalink").firstElementChild).href =
    `/submissions/${id}`;
  if (editor.getValue() === source)
    clearMarks = markDiagnostics(editor, element("report"));
}

/** @param {boolean} state */
function setBusy(state) {
  busy = state;
  buttons.forEach((button) => button.setAttribute("aria-disabled", String(state)));
  element("progress").hidden = !state;
  element("permalink").hidden = !element("report").hasChildNodes();
}

/** @param {boolean} isRun */
async function grade(isRun) {
  const source = editor.getValue();

  if (busy)
    return;
  if (buttons.length === 0)
    return showTrouble(new Error("Sign in to run or submit. Your draft will still be here."));

  showTrouble();
  clearMarks();
  element("report").replaceChildren();
  element("below").replaceChildren();
  showProgress(element("progress"), "Sending");
  setBusy(true);
  element("progress").scrollIntoView({block: "nearest"});

  try {
    const id = await send(source, isRun);

    await follow(id, element("progress"));
    await showReport(id, source);
  } catch (error) {
    showTrouble(error);
  }
  setBusy(false);
}

/**
 * @param {string} text
 * @param {string} done what has happened, for the status line
 */
function replaceSource(text, done) {
  clearMarks();
  showTrouble();
  editor.setValue(text);
  element("draft").textContent = `${done}. Ctrl+Z brings your text back.`;
}

/** The server decodes it, so that it grades as it would from the command line. */
async function loadFile() {
  const [file] = Array.from(element("file").files || []);

  try {
    const request = {method: "POST", headers: {"X-CSRF-Token": await formToken()}, body: file};

    replaceSource(await ask("/api/decode", request, element("progress")), `Loaded ${file.name}`);
    fileName = file.name;
    editor.focus();
  } catch (error) {
    showTrouble(error);
  }
  element("file").value = "";
}

for (const equation of Array.from(document.querySelectorAll("x-equation"))) {
  katex.render(equation.textContent || "", equation, {
    displayMode: equation.getAttribute("type") === "display",
    throwOnError: false,
    strict: false,
  });
}

editor.on("change", () => {
  element("draft").textContent =
    draft.write(editor.getValue()) ? "Draft saved" : "This browser is not saving your draft";
});
draft.watch((text) => text !== editor.getValue() && replaceSource(text, "Changed in another tab"));
bindKeys(editor);

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    grade(event.shiftKey);
  }
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  grade(!event.submitter || event.submitter.getAttribute("value") === "run");
});
element("file").addEventListener("change", loadFile);
element("reset").addEventListener("click", () => {
  replaceSource(starter, "Reset");
  editor.focus();
});

form.classList.add("scripted");
element("reset").hidden = element("keys").hidden = false;
if (saved !== null && saved !== starter)
  element("draft").textContent = "Your draft was restored";

const beforeSigningIn = draft.takeVisitors();
if (beforeSigningIn !== null)
  replaceSource(beforeSigningIn, "From before you signed in");
