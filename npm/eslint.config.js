import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'prefer-const': 'error', 'no-var': 'error' },
    languageOptions: { globals: globals.browser },
  },
  { files: ['build.js', 'tests/**', 'bench/**'], languageOptions: { globals: globals.node } },
];
