// The search calls code with arguments that no test has used.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { closed } from '../support/closing';
import { Project } from '../support/project';

const capped = (project: Project) =>
  project.onNewMachine().withVariables({ NODE_OPTIONS: '--max-old-space-size=1024' });

describe('the search is harmless', () => {
  it('removes no file, starts no program and uses no server, even where the tests do', async () => {
    const received: string[] = [];
    const server = createServer((socket) => socket.on('data', (data) => received.push(String(data))).end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const project = capped(
      new Project(`
      --- notes.txt
      mine
      --- src/chores.js
      import { execFileSync } from 'node:child_process';
      import { rmSync, writeFileSync } from 'node:fs';
      import { connect } from 'node:net';
      export function remove(count = 0) {
        rmSync('notes.txt');
        return count + 1;
      }
      export function touch(count = 0) {
        execFileSync('touch', ['touched']);
        return count + 1;
      }
      export function log(count = 0) {
        writeFileSync('out.log', 'x');
        return count + 1;
      }
      export async function send(amount) {
        await new Promise((resolve) => connect(${(server.address() as AddressInfo).port}, '127.0.0.1').end(String(amount)).resume().on('close', resolve));
        return amount > 9;
      }
      --- test/chores.test.js
      import { expect, it } from 'vitest';
      import { log, send } from '../src/chores.js';
      it('logs', () => expect(log(1)).toBeDefined());
      it('sends', async () => expect(await send(3)).toBe(false));`),
    );
    const run = await closed(
      project,
      'src/chores.js#remove',
      'src/chores.js#touch',
      'src/chores.js:14-14',
      'src/chores.js:18-18',
    ).finally(() => server.close());
    assert.equal(project.read('notes.txt'), 'mine\n');
    assert.ok(!project.has('touched'));
    assert.deepEqual(new Set(received), new Set(['3']));
    assert.deepEqual(run.closed, []);
    for (const name of ['remove: + → -', 'touch: + → -', 'log: + → -', 'send: > → >='])
      assert.match(run.whyOpen(name), /^The code changes files, starts programs or uses a server/, name);
  });

  it('gets past input on which the code never ends, or ends the process', async () => {
    const project = capped(
      new Project(`
      --- src/steps.js
      export function steps(from) {
        let count = 0;
        for (let at = from; at !== 0; at -= 2) count++;
        return count > 3;
      }
      export const never = (ms = 1) => new Promise(() => ms + 1);
      export const quit = (code = 0) => process.reallyExit(code + 1);
      export const fee = (total) => (total > 100 ? 0 : 5);
      --- test/steps.test.js
      import { expect, it } from 'vitest';
      import { fee, steps } from '../src/steps.js';
      it('counts', () => expect([steps(2), steps(20), fee(20), fee(200)]).toEqual([false, true, 5, 0]));`),
    );
    const run = await closed(project, 'src/steps.js:4-8');
    assert.deepEqual(run.testFor('steps: > → >=').body, ['expect(steps(6)).toBe(false);']);
    assert.deepEqual(run.testFor('fee: > → >=').body, ['expect(fee(100)).toBe(5);']);
    for (const name of ['never: + → -', 'quit: + → -'])
      assert.match(run.whyOpen(name), /^A call of the code did not end/, name);
  });

  it('shows no test that makes another one fail, and no secret of the machine', async () => {
    const project = capped(
      new Project(`
      --- src/state.js
      let limit = 10;
      export function setLimit(next) {
        limit = next;
        return next > 5;
      }
      export const currentLimit = () => limit;
      export const token = (prefix = 'a') => prefix + ':' + process.env.SERVICE_TOKEN;
      --- test/state.test.js
      import { describe, expect, it } from 'vitest';
      import { currentLimit, setLimit, token } from '../src/state.js';
      describe('setLimit', () => {
        it('tells a low one', () => expect(setLimit(1)).toBe(false));
        it('tells a high one', () => expect(setLimit(10)).toBe(true));
      });
      it('has the last limit', () => expect([currentLimit(), typeof token()]).toEqual([10, 'string']));`),
    ).withVariables({ SERVICE_TOKEN: 's3cr3t-of-this-machine' });
    const run = await closed(project, 'src/state.js:4-4', 'src/state.js#token');
    assert.match(run.whyOpen('setLimit: > → >='), /^With the test that was found, its file no longer passes/);
    assert.doesNotMatch(run.stdout + JSON.stringify(run.mutants.map(({ gap }) => gap?.witness)), /s3cr3t/);
  });

  it('writes no test that would remove a file later, or once it exists', async () => {
    const project = capped(
      new Project(`
      --- src/files.js
      import { rmSync } from 'node:fs';
      export function later(file = 'a') {
        setTimeout(() => rmSync(file, { force: true }), 60000);
        return file + '.old';
      }
      export function now(file = 'a') {
        rmSync(file, { force: true });
        return file + '.old';
      }
      export function remind(text = 'a') {
        setTimeout(() => undefined, 60000);
        return text + '!';
      }
      --- test/files.test.js
      import { expect, it } from 'vitest';
      import * as files from '../src/files.js';
      it('loads', () => expect(files).toBeDefined());`),
    );
    const run = await closed(project);
    assert.doesNotMatch(run.added, /later\(|now\(/);
    assert.match(run.added, /remind\(/);
  });
});
