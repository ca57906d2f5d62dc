// The message over the page. Any failure that nothing else has dealt with ends up in it.

import { Failure } from './api.js';
import { find } from './dom.js';

const SHOWN_MILLISECONDS = 4000;
const notice = find('notice');
let timer = 0;

export function dismiss() {
  notice.hidden = true;
}

/**
 * Bad news stays until it is dismissed, or until the user does something else.
 * @param {string} text
 */
export function notify(text, isBad = false) {
  notice.hidden = false;
  notice.classList.toggle('bad', isBad);
  find('notice-text').textContent = text;
  clearTimeout(timer);
  if (!isBad) timer = setTimeout(dismiss, SHOWN_MILLISECONDS);
}

addEventListener('click', (event) => event.target !== find('notice-text') && dismiss(), { capture: true });
for (const change of ['change', 'popstate']) addEventListener(change, dismiss, { capture: true });

addEventListener('unhandledrejection', (event) => {
  const wasAborted = event.reason?.name === 'AbortError';
  if (!wasAborted) notify(event.reason?.message ?? String(event.reason), true);
  if (wasAborted || event.reason instanceof Failure) event.preventDefault();
});
