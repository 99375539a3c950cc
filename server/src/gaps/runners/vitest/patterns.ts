export const vitest = {
  packages: /@vitest\/[^/]+|vitest|vite-node|tiny(?:pool|rainbow|bench|exec)|std-env|obug/,
  sharedPackages: /@vitest\/[^/]+|vitest|vite|vite-node|tinyspy/,
  apiImports: /vitest|@vitest\/(?:expect|spy)/,
  globals: /__vitest/,
  ownVariables: /VITEST|TINYPOOL/,
  settingVariables: /VITEST_.*|UPDATE_SNAPSHOT/,
  cacheFolders: /\.vite|\.vite-temp|\.vitest[\w-]*/,
  timeoutMessage: /\b(?:Test|Hook) timed out in \d+ms/,
  assertionMessage: /Snapshot|Obsolete snapshots|expected (?:any )?number of assertion|Expect test to fail/,
  noTestsMessage: /No test files found/,
  fatalMessage: /MISSING DEP/,
};
