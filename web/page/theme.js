// Light or dark: the system's choice, until the user makes another.

import { find } from './dom.js';

const system = matchMedia('(prefers-color-scheme: dark)');
const { dataset } = document.documentElement;

/** The user's choice. Where the browser allows no storage, it lasts as long as the page. @type {string | null} */
let chosen = null;

function apply() {
  try {
    if (chosen) localStorage.setItem('theme', chosen);
    else chosen = localStorage.getItem('theme');
  } catch {
    // The store tells the user.
  }
  dataset.theme = chosen ?? (system.matches ? 'dark' : 'light');
}

find('theme').onclick = () => {
  chosen = dataset.theme === 'dark' ? 'light' : 'dark';
  apply();
};
system.onchange = apply;
apply();
