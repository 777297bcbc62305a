// Where a solution comes from besides the keyboard: a saved draft, or a file.

const SOURCE_LIMIT = 256 * 1024;

/** A problem's draft in this browser. Each user has their own, as lab machines are shared. */
export class Draft {
  /**
   * @param {string} problem
   * @param {string} user empty for a visitor
   */
  constructor(problem, user) {
    this.key = `draft/${user}/${problem}`;
    this.visitorKey = `draft//${problem}`;
  }

  /** What was written before signing in is taken over, unless the user has a draft already. */
  read() {
    try {
      const visitors = localStorage.getItem(this.visitorKey);

      if (localStorage.getItem(this.key) === null && visitors !== null && this.write(visitors))
        localStorage.removeItem(this.visitorKey);
      return localStorage.getItem(this.key);
    } catch (error) {
      return null;
    }
  }

  /**
   * @param {string} text
   * @returns {boolean} false if the browser will not keep it
   */
  write(text) {
    try {
      localStorage.setItem(this.key, text);
      return true;
    } catch (error) {
      return false;
    }
  }
}

/**
 * A file's text, in UTF-8, in UTF-16 or, failing those, in Latin-1, as the server reads it.
 * @param {File} file
 */
export async function readSource(file) {
  if (file.size > 2 * SOURCE_LIMIT)
    throw new Error(`${file.name} is larger than the limit of 256 KiB.`);

  const bytes = new Uint8Array(await file.arrayBuffer());
  const little = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] && bytes[1] === 0);
  const big = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1]);
  let text;

  try {
    text = new TextDecoder(little ? "utf-16le" : big ? "utf-16be" : "utf-8", {fatal: true})
      .decode(bytes);
  } catch (error) {
    text = new TextDecoder("latin1").decode(bytes);
  }

  if (text.includes("\0"))
    throw new Error(`${file.name} is a binary file, not CUDA source.`);
  return text;
}
