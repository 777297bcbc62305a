// A problem's draft. Lab machines are shared, so each user has their own, and a visitor's lasts
// only as long as the tab.

export class Draft {
  /**
   * @param {string} problem
   * @param {string} user empty for a visitor
   */
  constructor(problem, user) {
    this.user = user;
    this.key = `draft/${user}/${problem}`;
    this.visitorKey = `draft//${problem}`;
  }

  /** Throws where the browser forbids storage. */
  storage() {
    return this.user ? localStorage : sessionStorage;
  }

  read() {
    try {
      return this.storage().getItem(this.key);
    } catch (error) {
      return null;
    }
  }

  /** What was written in this tab before signing in. It is given only once. */
  takeVisitors() {
    try {
      const text = this.user ? sessionStorage.getItem(this.visitorKey) : null;

      if (text !== null)
        sessionStorage.removeItem(this.visitorKey);
      return text;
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
      this.storage().setItem(this.key, text);
      return true;
    } catch (error) {
      return false;
    }
  }

  /** @param {(text: string) => void} listener hears of what another tab has saved */
  watch(listener) {
    window.addEventListener("storage", (event) => {
      const newest = event.key === this.key ? this.read() : null;

      if (newest !== null)
        listener(newest);
    });
  }
}
