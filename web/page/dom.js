// Finding and making elements. Strings only ever become text, never markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (element);
}

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * An attribute that is false or missing is removed.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {() => unknown} action
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function button(action, attributes, ...children) {
  const element = html('button', { type: 'button', ...attributes }, ...children);
  element.onclick = action;
  return element;
}

/**
 * Replaces a list's buttons. If one of them had the focus, the one that takes its place gets it.
 * @param {HTMLElement} list
 * @param {Node[]} children
 */
export function refill(list, children) {
  const focused = [...list.querySelectorAll('button')].findIndex((each) => each === document.activeElement);
  list.replaceChildren(...children);
  list.querySelectorAll('button')[focused]?.focus({ preventScroll: true });
}

/**
 * Shows a text, or hides the element if there is none.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function say(element, text) {
  element.hidden = !text;
  element.textContent = text;
}

/**
 * A form's select, or its group of radio buttons.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export const field = (form, name) => /** @type {{value: string}} */ (form.elements.namedItem(name));

/**
 * Calls `open` with each file that is chosen, even the same one again.
 * @param {HTMLInputElement} input
 * @param {(file: File) => unknown} open
 */
export function whenChosen(input, open) {
  input.onchange = () => {
    const file = input.files?.[0];
    input.value = '';
    if (file) open(file);
  };
}

/**
 * @param {Blob} file
 * @param {string} name
 */
export function download(file, name) {
  const href = URL.createObjectURL(file);
  html('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const wantsStillness = () => matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Waits until the next frame has been painted. */
export const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
