// Run from the workspace's folder, over all of its JavaScript: `cargo xtask test javascript`.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', 'dist/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' },
  },
];
