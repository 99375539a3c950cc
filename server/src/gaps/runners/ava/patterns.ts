export const ava = {
  packages: /ava/,
  apiImports: /ava/,
  sharedPackages: /ava/,
  ownVariables: /AVA_/,
  settingVariables: /AVA_.*/,
  timeoutMessage: /Test timeout exceeded|Timed out while running tests/,
  noTestsMessage: /Couldn.t find any (?:files to test|matching tests)/,
  fatalMessage: /[✘✖×] /,
};
