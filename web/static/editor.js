// CodeMirror for CUDA, with a report's diagnostics on their lines.

const KEYWORDS = `__global__ __device__ __host__ __shared__ __constant__ __restrict__ __noinline__
  __forceinline__ __launch_bounds__ __grid_constant__ __cluster_dims__ __align__ asm`;
const BUILT_IN = `threadIdx blockIdx blockDim gridDim warpSize __syncthreads __syncwarp
  __threadfence __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync
  __all_sync __ldg atomicAdd atomicSub atomicMin atomicMax atomicExch atomicCAS atomicAnd atomicOr`;
const TYPES = new RegExp("^(void|bool|char|short|int|long|float|double|signed|unsigned|dim3|half2?|"
  + "__half2?|__nv_bfloat162?|(u?(char|short|int|long|longlong)|float|double)[1-4]|\\w+_t)$");

/** @param {string} words */
function setOf(words) {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, true]));
}

function cudaMode() {
  const cpp = CodeMirror.resolveMode("text/x-c++src");

  return {
    ...cpp,
    keywords: {...cpp.keywords, ...setOf(KEYWORDS)},
    builtin: setOf(BUILT_IN),
    types: (/** @type {string} */ word) => TYPES.test(word),
  };
}

/**
 * Tab indents, but not straight after Escape, so that a keyboard can leave.
 * @param {CodeEditor} editor
 */
export function bindKeys(editor) {
  const leaving = {"Ctrl-/": "toggleComment", "Tab": false, "Shift-Tab": false};
  const editing = {
    ...leaving,
    "Tab": () => editor.execCommand(editor.somethingSelected() ? "indentMore" : "insertSoftTab"),
    "Shift-Tab": "indentLess",
    "Esc": () => editor.setOption("extraKeys", leaving),
  };

  for (const event of ["focus", "cursorActivity"])
    editor.on(event, () => editor.setOption("extraKeys", editing));
  editor.setOption("extraKeys", editing);
}

/**
 * Puts an editor in the element's place, and hides the element.
 * @param {HTMLElement} element
 * @param {string} value
 * @param {object} options
 */
export function createEditor(element, value, options) {
  element.hidden = true;
  return CodeMirror((made) => element.after(made), {
    value,
    mode: cudaMode(),
    theme: "judge",
    lineNumbers: true,
    indentUnit: 4,
    matchBrackets: true,
    autoCloseBrackets: true,
    ...options,
  });
}

/**
 * Shows the words under a line, and makes the report's link to that line go there.
 * @param {CodeEditor} editor
 * @param {Element} item the diagnostic, in the report
 * @param {number} number of the line, from 1
 * @param {string} words
 * @returns {() => void} takes them away
 */
function markLine(editor, item, number, words) {
  const link = item.querySelector(`a[href="#line-${number}"]`);
  const level = item.getAttribute("data-level");
  const line = number - 1;

  if (!link || line >= editor.lineCount())
    return () => {};

  const note = document.createElement("div");
  note.className = `note ${level}`;
  note.textContent = words;

  const handle = editor.addLineClass(line, "background", `marked ${level}`);
  const widget = editor.addLineWidget(line, note);

  link.addEventListener("click", (event) => {
    event.preventDefault();
    editor.setCursor(line, 0);
    editor.focus();
    note.scrollIntoView({block: "center"});
  });
  return () => {
    editor.removeLineClass(handle, "background");
    widget.clear();
  };
}

/**
 * Shows each diagnostic of a report under its line, and marks the other line of a race.
 * @param {CodeEditor} editor
 * @param {ParentNode} report
 * @returns {() => void} takes them away
 */
export function markDiagnostics(editor, report) {
  /** @type {(() => void)[]} */
  const undo = [];

  for (const item of Array.from(report.querySelectorAll("li[data-line]"))) {
    const line = Number(item.getAttribute("data-line"));
    const otherLine = Number(item.getAttribute("data-other-line"));
    const message = /** @type {Element} */ (item.querySelector(".message")).textContent || "";
    const pointer = item.getAttribute("data-other-message") || "";

    undo.push(markLine(editor, item, line, message), markLine(editor, item, otherLine, pointer));
  }
  return () => undo.forEach((step) => step());
}
