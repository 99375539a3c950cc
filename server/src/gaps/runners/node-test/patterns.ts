export const nodeTest = {
  ownVariables: /NODE_TEST_/,
  timeoutMessage: /\btest timed out after \d+ms/,
  assertionMessage: /Snapshot/,
};
