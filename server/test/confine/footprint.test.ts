import assert from 'node:assert/strict';
import { FootprintLearner } from '../../src/gaps/confine/footprint';
import { matches, withPlaceholders } from '../../src/gaps/probe/node/guard/call-patterns';
import type { Call, CallKind } from '../../src/gaps/probe/core/effects';
import { changesRepositoryOf } from '../../src/gaps/probe/node/guard/git';
import { Project } from '../support/project';

function call(line: string, kind: CallKind = 'program', paths: string[] = []): Call {
  return { kind, words: line.split(' '), paths };
}

function effects(calls: Call[]) {
  return calls.map((one) => ({ event: 'called' as const, call: one, at: 0 }));
}

function allows(learner: FootprintLearner, one: Call) {
  return learner.footprint.calls.some((known) => matches(known, one));
}

describe('a git command', () => {
  const cases: [string, boolean][] = [
    ['git status', false],
    ['git branch --show-current', false],
    ['git config user.name', false],
    ['git stash list', false],
    ['git clean -fdx dist', false],
    ['git -C ../other commit -m x', false],
    ['cd ../other && git reset --hard', false],
    ['git stash', true],
    ['git -C . -c a=b commit -m init', true],
    ['git tag v1', true],
    ['git config user.name x', true],
    ['cd ../other && git --git-dir=../project/.git add .', true],
  ];
  let root = '';
  before(() => void ({ root } = new Project('', { vitest: null })));
  for (const [line, changes] of cases) {
    it(`"${line}" ${changes ? 'changes' : 'does not change'} the project's repository`, () => {
      const commands = line.split(' && ').map((command) => command.split(' '));
      assert.equal(changesRepositoryOf(root, commands, root), changes);
    });
  }
});

describe('a footprint', () => {
  const learner = new FootprintLearner([
    effects([call('git init'), call('git add'), call('rm -r out/k3x'), call('localhost 41000', 'address')]),
    effects([call('git init'), call('git add'), call('rm -r out/9_z'), call('localhost 52000', 'address')]),
  ]);
  const cases: [string, Call, boolean][] = [
    ['a call of the tests', call('git add'), true],
    ['another name where the runs differed', call('rm -r out/p-7'), true],
    ['another free port', call('localhost 60000', 'address'), true],
    ['another word where the runs agreed', call('git clean'), false],
    ['a random name left out', call('rm -r out/'), false],
    ['a way up in place of a random name', call('rm -r out/..'), false],
    ['the name of a file that was there', call('rm -r out/mine', 'program', ['/out/mine']), false],
    ['the port of a usual server', call('localhost 5432', 'address'), false],
    ['another host', call('db 60000', 'address'), false],
  ];
  for (const [title, one, isAllowed] of cases)
    it(`${isAllowed ? 'allows' : 'does not allow'} ${title}`, () =>
      assert.equal(allows(learner, one), isAllowed));

  it('grows by another look at the tests, until one shows nothing new', async () => {
    const growing = new FootprintLearner([effects([call('touch w1')])]);
    assert.ok(!allows(growing, call('touch w3')));
    assert.ok(await growing.learnFromAnotherRun(async () => effects([call('touch w2')])));
    assert.ok(allows(growing, call('touch w3')));
    assert.ok(!(await growing.learnFromAnotherRun(async () => effects([call('touch w4')]))));
    assert.ok(!(await growing.learnFromAnotherRun(() => assert.fail('the tests ran again'))));
  });

  it('knows temp folders, own ports, UUIDs and times from one run', () => {
    const word = '/t/case-Ab12Cd:40123:5432/0f8fad5b-d9cb-469f-a165-70867728950e/1767045600000';
    assert.equal(
      withPlaceholders(word, { randomNames: ['case-Ab12Cd'], addresses: new Set(['40123']) }),
      '/t/<temp>:<port>:5432/<generated>/<generated>',
    );
  });
});
