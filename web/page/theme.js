// Light or dark: the system's choice, until the user makes another.

import { find } from './dom.js';

const system = matchMedia('(prefers-color-scheme: dark)');
const { dataset } = document.documentElement;

function apply() {
  dataset.theme = localStorage.getItem('theme') ?? (system.matches ? 'dark' : 'light');
}

find('theme').onclick = () => {
  localStorage.setItem('theme', dataset.theme === 'dark' ? 'light' : 'dark');
  apply();
};
system.onchange = apply;
apply();
