// Runs the suites of server/test/platform in Node for Windows, under Wine.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { install } from './install';
import { Machine } from './machine';

const SUITES = path.join(__dirname, '..', 'platform');

describe('under Wine', () => {
  let machine: Machine;
  before(async () => {
    machine = new Machine();
    await machine.start(await install());
  });
  after(() => machine.stop());

  for (const name of readdirSync(SUITES).filter((file) => file.endsWith('.test.ts')))
    it(`passes ${name}`, async () => {
      const flags = ['--timeout', '300000', '--forbid-pending', '--fail-zero'];
      const { code, output } = await machine.test(path.join(SUITES, name), ...flags);
      assert.equal(code, 0, output);
      console.log(output.trimEnd().replace(/^/gm, '    '));
    });
});
