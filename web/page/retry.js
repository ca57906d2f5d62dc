// A request that has failed, with a button to make it again.

import { Failure } from './api.js';
import { button, html } from './dom.js';

export class Retry {
  #root;

  /** @param {HTMLElement} root is hidden until something fails */
  constructor(root) {
    this.#root = root;
  }

  /**
   * Does `action`. If it fails, the cause stays in sight until the next attempt.
   * @param {() => Promise<unknown>} action
   */
  async attempt(action) {
    this.clear();
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const again = button(() => this.attempt(action), {}, 'Try again');
      this.#root.replaceChildren(html('p', { class: 'fault', role: 'alert' }, error.message), again);
      this.#root.hidden = false;
      this.#root.scrollIntoView({ block: 'nearest' });
    }
  }

  clear() {
    this.#root.hidden = true;
  }
}
