import assert from 'node:assert/strict';
import { Editor } from './editor';
import { Project } from '../support/project';
import { install } from '../support/runners';

const SOURCE = 'exports.city = (isNear) => (isNear ? "Oslo" : "Lima");\n';
const PASSES = "it('is near', () => assert.strictEqual(city(true), 'Oslo'));\n";
const FAILS = "it('is far', () => assert.deepStrictEqual({ to: city(false) }, { to: 'Quito' }));\n";
const HEAD = "const assert = require('node:assert');\nconst { city } = require('../src/city.js');\n";
const SCRIPTS = {
  vitest: 'vitest run --globals',
  jest: 'jest',
  mocha: 'mocha',
  'mocha in fresh runs': 'mocha --parallel',
  'node:test': 'node --test',
};

async function findGaps(script: string, tests: string) {
  const api = script.startsWith('node') ? "const { it } = require('node:test');\n" : '';
  const project = new Project({
    'package.json': JSON.stringify({ scripts: { test: script } }),
    'src/city.js': SOURCE,
    'test/city.test.js': api + HEAD + tests,
  });
  install(project, ['mocha']);
  install(project, ['jest'], 'jest-30');
  const initializationOptions = { tsOracle: { ownClient: true, gaps: { workers: 1, live: false } } };
  const editor = await Editor.start([project.uri()], { initializationOptions });
  await editor.findGaps(project.uri('src/city.js')).finally(() => editor.stop());
  return { project, messages: editor.messages as { message: string; test: { details: string } }[] };
}

describe('language server: a test that fails with no mutant', () => {
  for (const [runner, script] of Object.entries(SCRIPTS))
    it(`is the only message, with its whole error, which is not stored: ${runner}`, async () => {
      const { project, messages } = await findGaps(script, PASSES + FAILS);
      assert.equal(messages.length, 1, JSON.stringify(messages));
      assert.match(messages[0].message, /^Set aside 1 test/);
      assert.match(messages[0].test.details, /(?=[^]*\n.*Lima)[^]*\n.*Quito[^]*\nReplay: /);
      assert.doesNotMatch(project.read('.ts-oracle/gaps/results.json'), /to: .*Lima/);
    });

  it('comes with its whole error where no test passes', async () => {
    const { messages } = await findGaps('mocha', FAILS);
    assert.match(messages[0].message, /^The tests fail with no mutant/);
    assert.match(messages[0].test.details, /\n.*Lima.*\n.*Quito/);
  });
});
