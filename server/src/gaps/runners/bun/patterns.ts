export const bun = {
  apiImports: /bun:test/,
  settingVariables: /BUN_OPTIONS/,
  timeoutMessage: /TimeoutError: test timed out/,
  noTestsMessage: /No tests found!|The following filters did not match/,
  fatalMessage: /error: /,
};
