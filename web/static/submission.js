// A submission's page: live progress, and its source with colours and diagnostics.
import {createEditor, markDiagnostics} from "./editor.js";
import {follow} from "./follow.js";

const listing = /** @type {HTMLElement} */ (document.querySelector(".listing"));
const code = /** @type {HTMLElement} */ (listing.querySelector("code"));
const panel = /** @type {HTMLElement | null} */ (document.querySelector(".waiting"));

const viewer = createEditor(listing, (code.textContent || "").replace(/\n$/, ""), {
  readOnly: true,
  viewportMargin: 2000,
  extraKeys: {"Tab": false, "Shift-Tab": false},
  screenReaderLabel: "The source",
  theme: "judge listing",
});
markDiagnostics(viewer, document);

// The reload that follows a wait would otherwise stay at the top, where the wait was.
if (location.hash === "#sass") {
  history.scrollRestoration = "manual";
  document.getElementById("sass")?.scrollIntoView();
}

// After a refusal too, as the page itself then says what is wrong.
if (panel)
  follow(Number(panel.dataset.submission), panel).finally(() => location.reload());
