export const jasmine = {
  packages: /jasmine(?:-core)?/,
  sharedPackages: /jasmine/,
  settingVariables: /JASMINE_.*/,
  timeoutMessage: /Timeout - Async function did not complete within \d+ms/,
  noTestsMessage: /No specs found/,
};
