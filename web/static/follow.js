// Talking to the API: sending a solution, and following it until it has a verdict.

/**
 * @typedef {object} Submission
 * @property {number} id
 * @property {string} status
 * @property {string} revision
 * @property {number | null} queue_position
 * @property {string | null} no_worker
 * @property {{stage: string, case: string, done: number, total: number} | null} progress
 */

const RETRY_MILLISECONDS = 1500;
const PASSING_STATUSES = [502, 503, 504];

/**
 * Asks until the server answers, so that a restart or a lost connection costs only time.
 * @param {string} address
 * @param {RequestInit} options
 * @param {HTMLElement} panel says so while there is no answer
 * @returns {Promise<string>} the body; a refusal is thrown, with the server's words
 */
export async function ask(address, options, panel) {
  for (;;) {
    const reply = await fetch(address, options)
      .then(async (response) => ({status: response.status, text: await response.text()}))
      .catch(() => null);

    if (reply && reply.status < 400)
      return reply.text;
    if (reply && !PASSING_STATUSES.includes(reply.status))
      throw new Error(explain(reply.status, reply.text));

    showProgress(panel, "The judge is not answering. Trying again…");
    await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
  }
}

/**
 * @param {number} status
 * @param {string} body
 */
function explain(status, body) {
  if (status === 401)
    return "You are no longer signed in. Your draft is saved: reload the page, and sign in.";
  try {
    const message = String(JSON.parse(body).error);

    return `${message[0].toUpperCase()}${message.slice(1)}${message.endsWith("?") ? "" : "."}`;
  } catch (error) {
    return `The server refused, with status ${status}.`;
  }
}

/**
 * @param {HTMLElement} panel holds a heading and a progress bar
 * @param {string} words
 * @param {number} [share] of the stage that is done, if that is known
 */
export function showProgress(panel, words, share) {
  const bar = /** @type {HTMLProgressElement} */ (panel.querySelector("progress"));

  /** @type {HTMLElement} */ (panel.querySelector("h2")).textContent = words;
  if (share === undefined)
    bar.removeAttribute("value");
  else
    bar.value = share;
}

/**
 * @param {HTMLElement} panel
 * @param {Submission} submission
 */
function describe(panel, {status, queue_position, no_worker, progress}) {
  if (no_worker)
    return showProgress(panel, no_worker);
  if (status === "queued")
    return showProgress(panel, `Queued, number ${queue_position} in line`);
  if (!progress)
    return showProgress(panel, "Starting");
  if (progress.stage === "waiting")
    return showProgress(panel, "Waiting for the GPU");

  const {stage, done, total} = progress;
  const words = `${stage[0].toUpperCase()}${stage.slice(1)} ${progress.case}`.trim();
  if (total > 1)
    return showProgress(panel, `${words} (${done + 1} of ${total})`, done / total);
  return showProgress(panel, words);
}

/**
 * Shows the submission's progress, and returns once it is done.
 * @param {number} id
 * @param {HTMLElement} panel
 */
export async function follow(id, panel) {
  for (let seen = "none"; ;) {
    /** @type {Submission} */
    const submission = JSON.parse(
      await ask(`/api/submissions/${id}?wait=25&seen=${encodeURIComponent(seen)}`, {}, panel));

    if (submission.status === "done")
      return;
    describe(panel, submission);
    seen = submission.revision;
  }
}
