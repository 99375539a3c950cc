// npm run bench -- [NAME] ARGUMENTS...; docs/performance.md has each.
import { benchChecks } from './checks';
import { benchLanguages } from './checks/languages';
import { benchClicks } from './clicks';
import { benchClose } from './close';
import { benchGaps } from './gaps';
import { benchHealth } from './health';
import { benchLedger } from './ledger';
import { benchLive } from './live';
import { benchScale } from './scale';
import { benchTypes } from './types';

const NAMED = new Map([
  ['checks', benchChecks],
  ['clicks', benchClicks],
  ['close', benchClose],
  ['health', benchHealth],
  ['languages', benchLanguages],
  ['ledger', benchLedger],
  ['live', benchLive],
  ['scale', benchScale],
  ['types', benchTypes],
]);

const args = process.argv.slice(2);
(NAMED.get(args[0] ?? '')?.(args.slice(1)) ?? benchGaps(args)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
