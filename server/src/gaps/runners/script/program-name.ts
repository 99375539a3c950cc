/** `mocha` for `./node_modules/.bin/mocha.cmd`, and `ava` for `node_modules/ava/entrypoints/cli.mjs`. */
export function programNamed(word: string): string {
  const name = /([^\\/]*?)(?:\.(?:[cm]?js|cmd|exe))?$/.exec(word)?.[1] ?? '';
  const owner = /.*node_modules[\\/]([^\\/.@][^\\/]*)[\\/]/.exec(word)?.[1];
  return owner && /^(?:cli|index|bin)$/.test(name) ? owner : name;
}
