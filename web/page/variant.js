// The game, rule and size that are chosen in the header.

import { Failure } from './api.js';
import { field, find, html } from './dom.js';
import { notes } from './store.js';
import { capital } from './words.js';

const form = find('variant', HTMLFormElement);
const SIZES = Array.from({ length: 18 }, (_, index) => 5 + index);

find('size').append(...SIZES.map((size) => html('option', { value: size, selected: size === 15 }, `${size}×${size}`)));

/** @returns {Variant} */
export function chosen() {
  if (field(form, 'game').value === 'othello') return { game: 'othello', rule: '', size: 8 };
  return { game: 'gomoku', rule: field(form, 'rule').value, size: Number(field(form, 'size').value) };
}

/** @param {{game: string, rule?: string | null, size?: string | number | null}} variant */
export function choose({ game, rule, size }) {
  const wanted = game === 'gomoku' ? { game, rule: rule ?? 'freestyle', size: size ?? 15 } : { game };
  const choices = Object.entries(wanted).map(([name, value]) => [name, String(value).toLowerCase()]);
  for (const [name, value] of choices) {
    const offered = form.querySelectorAll(`input[name=${name}], select[name=${name}] option`);
    if (![...offered].some((each) => each.getAttribute('value') === value)) {
      throw new Failure(`There is no ${name} “${value.slice(0, 40)}”.`);
    }
  }
  for (const [name, value] of choices) field(form, name).value = value;
  find('gomoku-choices').hidden = game !== 'gomoku';
  notes.set('variant', JSON.stringify(chosen()));
}

/**
 * This tab's choice, for an address that names no game.
 * @returns {Variant}
 */
export const lastChosen = () => JSON.parse(notes.get('variant') ?? 'null') ?? chosen();

/** @param {() => unknown} listener */
export function whenChanged(listener) {
  form.onchange = () => {
    choose(chosen());
    listener();
  };
}

/**
 * The variant's keys in a query.
 * @param {Variant} variant
 * @returns {Record<string, string>}
 */
export const keysOf = ({ game, rule, size }) => (game === 'gomoku' ? { rule, size: String(size) } : {});

/**
 * @param {Variant} variant
 * @param {string} verb
 * @param {Record<string, string>} [more]
 */
export const route = (variant, verb, more) =>
  `${variant.game}/${verb}?${new URLSearchParams({ ...keysOf(variant), ...more })}`;

/** @param {Variant} variant */
export const nameOf = (variant) => [variant.game, ...Object.values(keysOf(variant))].join('-');

/** @param {Variant} variant */
export const titleOf = ({ game, rule, size }) => (game === 'othello' ? 'Othello' : `${capital(rule)} ${size}×${size}`);

/** @param {Color} color */
export const other = (color) => (color === 'black' ? 'white' : 'black');
