// The entry of a fresh run: `ng test`, with the options of vitest that its command line does not offer.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import BrowserOutput from '../../vitest/inside/browser/browser.esm-entry';
import Filter from '../../vitest/inside/filter.esm-entry';
import type { FreshSettings } from '../messages';
import { runCli } from './cli';

const [settingsFile = '', ...args] = process.argv.slice(2);
const { home, report, files, stopsAtFailure, mayFindNone }: FreshSettings = JSON.parse(
  readFileSync(settingsFile, 'utf8'),
);

runCli({
  home,
  args,
  cacheFolder: path.join(path.dirname(report), 'cache'),
  startVitest: (node, options, viteOptions) =>
    node.startVitest(
      'test',
      files,
      {
        ...options,
        reporters: ['dot', 'json', new Filter(), new BrowserOutput()],
        outputFile: { json: report },
        silent: true,
        bail: stopsAtFailure ? 1 : 0,
        ...(mayFindNone && { passWithNoTests: true }),
      },
      viteOptions,
    ),
});
