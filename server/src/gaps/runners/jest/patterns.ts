export const jest = {
  packages: new RegExp(
    [
      '@jest/[^/]+|jest|jest-(?:cli|circus|config|runner|runtime|resolve|util|worker|mock|snapshot|haste-map|message-util)',
      'jest-environment-(?:node|jsdom)|babel-jest|ts-jest|bs-logger|unrs-resolver|synckit|graceful-fs',
    ].join('|'),
  ),
  apiImports: /@jest\/globals/,
  ownVariables: /JEST_/,
  settingVariables: /(?:TS_)?JEST_.*/,
  timeoutMessage: /Exceeded timeout of \d+ ms/,
  assertionMessage: /expect[.(]/,
  noTestsMessage: /No tests found/,
};
