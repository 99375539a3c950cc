/** The flags of Node and tsx whose value may be a word of its own. Those of V8 need an equals sign. */
const WITH_VALUE = new RegExp(
  `^(?:-[rCep]|--(?:${[
    'import|require|(?:experimental-)?loader|conditions|env-file(?:-if-exists)?|eval|print|run|tsconfig|input-type',
    'experimental-(?:test-(?:isolation|tag-filter)|default-type|config-file|package-map|policy|specifier-resolution)',
    'test-(?:concurrency|random-seed|timeout|(?:name|skip)-pattern|isolation|global-setup|shard|rerun-failures)',
    'test-reporter(?:-destination)?|test-coverage-\\w+|watch-(?:path|kill-signal)|allow-fs-(?:read|write)',
    'disable-(?:warning|proto)|unhandled-rejections|redirect-warnings|dns-result-order|localstorage-file|title',
    '(?:cpu|heap)-prof-(?:dir|interval|name)|(?:diagnostic|icu-data|report)-dir|report-(?:directory|filename|signal)',
    'heapsnapshot-[\\w-]+|inspect-(?:port|publish-uid)|debug-port|max-http-header-size|max-old-space-size-percentage',
    'network-family-autoselection-attempt-timeout|openssl-config|secure-heap(?:-min)?|snapshot-blob|use-largepages',
    'tls-(?:cipher-list|keylog)|trace-event-(?:categories|file-pattern)|trace-require-module|v8-pool-size',
  ].join('|')}))$`,
);

/** Whether the word at this place is one of Node's flags, or the value of one. Node takes `_` for `-`. */
export function isNodeFlag(word: string, at: number, words: readonly string[]): boolean {
  return word.startsWith('-') || WITH_VALUE.test(words[at - 1]?.replaceAll('_', '-') ?? '');
}
