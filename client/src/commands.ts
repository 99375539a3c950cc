/** The commands that the extension itself answers. `package.json` gives their titles and menus. */
export const Command = {
  findGapsInFunction: 'ts-oracle.findGapsInFunction',
  findGapsInFile: 'ts-oracle.findGapsInFile',
  findGapsInFolder: 'ts-oracle.findGapsInFolder',
  findGapsInChanges: 'ts-oracle.findGapsInChanges',
  findGapsInWorkspace: 'ts-oracle.findGapsInWorkspace',
  closeGapsInFile: 'ts-oracle.closeGapsInFile',
  /** These two are for the tests that Close Gap has proposed. */
  addTests: 'ts-oracle.addTests',
  discardTests: 'ts-oracle.discardTests',
  showGapReport: 'ts-oracle.showGapReport',
  /** VS Code makes this one for the view. */
  showGaps: 'ts-oracle.gaps.focus',
  checkChanges: 'ts-oracle.checkChanges',
  showTests: 'ts-oracle.showTests',
  toggleLive: 'ts-oracle.toggleLive',
  reviewHealth: 'ts-oracle.reviewHealth',
  pendingActions: 'ts-oracle.pendingActions',
  ask: 'ts-oracle.ask',
  doctor: 'ts-oracle.doctor',
  restart: 'ts-oracle.restart',
  showOutput: 'ts-oracle.showOutput',
  /** For the button of a message that is too long for a notification. */
  showDetails: 'ts-oracle.showDetails',
  showMenu: 'ts-oracle.showMenu',
} as const;
