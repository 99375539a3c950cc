export const mocha = {
  packages: /mocha/,
  sharedPackages: /mocha/,
  ownVariables: /MOCHA_/,
  settingVariables: /MOCHA_.*/,
  timeoutMessage: /Timeout of \d+ms exceeded/,
};
