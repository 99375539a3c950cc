// Create React App, and the tools that change its config. Each has a script that starts the jest it comes with.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { jest, setUpJest } from '../jest/runner';
import type { RunnerDefinition } from '../runner';
import { findInstalled } from '../script/installed';

const PACKAGES: Record<string, string> = {
  'react-scripts': 'react-scripts',
  'react-app-rewired': 'react-app-rewired',
  craco: '@craco/craco',
};

export const reactScripts: RunnerDefinition = {
  name: 'react-scripts',
  programs: Object.keys(PACKAGES),
  relevantCall(call) {
    // What stands before the command is for Node.
    const at = call.args.indexOf('test');
    if (at < 0) return undefined;
    const nodeArgs = [...call.nodeArgs, ...call.args.slice(0, at)];
    return jest.relevantCall({ ...call, nodeArgs, args: call.args.slice(at + 1) });
  },
  isSetUpIn: () => false,
  assumed: [],

  async create(folder, invocations) {
    const program = invocations[0]?.program ?? 'react-scripts';
    const tool = await findInstalled(folder, PACKAGES[program] ?? program);
    const scripts = await findInstalled(folder, 'react-scripts');
    const scriptsFolder = existsSync(path.join(tool.home, 'scripts')) ? 'scripts' : 'dist/scripts';
    const setUp = await setUpJest(folder, invocations, {
      ...(await findInstalled(scripts.home, 'jest')),
      main: path.join(tool.home, scriptsFolder, 'test.js'),
      shownAs: `npx ${program} test --watchAll=false`,
    });
    return { ...setUp, version: scripts.version };
  },
};
