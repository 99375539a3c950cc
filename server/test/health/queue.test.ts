import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, utimesSync } from 'node:fs';
import * as fc from 'fast-check';
import type { QueueEntry } from '../../../shared/health';
import type { HealthStatus } from '../../src/health';
import { isOpen, queueAfter, supersedeOld, type Entry } from '../../src/health/queue/entries';
import { eventually } from '../lsp/editor';
import { ageTest, ReviewedProject, TYPE_ERROR } from '../support/health';
import { CLI } from '../support/project';

const QUEUE = '.ts-oracle/health/queue.jsonl';

describe('the queue of a health review', () => {
  it('has one entry and one item for a gap after several reviews at once, and one of two approvals runs', async () => {
    const project = new ReviewedProject({ 'src/years.ts': TYPE_ERROR });
    const reviews = await Promise.all([1, 2, 3, 4].map(() => project.review()));
    assert.deepEqual(
      reviews.flatMap(({ queued }) => queued.map(({ gap }) => gap)),
      ['type-errors', 'gaps-missing'],
    );
    const { pending, items } = await project.health<HealthStatus>('status');
    assert.deepEqual([pending.length, items.map(({ gap }) => gap)], [2, ['type-errors']]);
    const approvals = await Promise.all([1, 2].map(() => project.run('health', 'approve', pending[0].id)));
    assert.deepEqual(new Set(approvals.map(({ code }) => code)), new Set([0, 2]));
  });

  it('keeps a rejected entry away until its evidence changes, and closes one whose gap is gone', async () => {
    const project = new ReviewedProject({ 'src/years.ts': TYPE_ERROR });
    const queuedGaps = async () => (await project.review()).pending.map(({ gap }) => gap);
    await project.health('reject', (await project.entryFor('type-errors')).id);
    project.write({ 'src/years.ts': `\n\n${TYPE_ERROR}` });
    assert.deepEqual(await queuedGaps(), ['gaps-missing']);
    project.write({ 'src/years.ts': TYPE_ERROR.replace("'many'", 'true') });
    assert.deepEqual(await queuedGaps(), ['type-errors', 'gaps-missing']);
    project.delete('src/years.ts');
    assert.deepEqual(await queuedGaps(), ['gaps-missing']);
    assert.match(project.read(QUEUE), /"status":"closed".*The problem is gone/);
  });

  for (const [signal, outcome] of [
    ['SIGKILL', 'Its process ended before the action finished.'],
    ['SIGINT', 'The action was stopped.'],
  ] as const) {
    it(`says that an action was interrupted by ${signal}, and lets it be approved again`, async () => {
      const project = new ReviewedProject({ 'test/age.test.ts': ageTest('return new Promise(() => {});') });
      const { id } = await project.entryFor('gaps-missing');
      const approval = project.start(['health', 'approve', id]);
      await eventually(async () => assert.equal((await project.pending())[0].status, 'running'));
      approval.child.kill(signal);
      await approval.done;
      assert.deepEqual(
        (await project.review()).pending.map((entry) => [entry.id, entry.status, entry.outcome]),
        [[id, 'interrupted', outcome]],
      );
      project.write({ 'test/age.test.ts': ageTest() });
      assert.equal((await project.health<QueueEntry>('approve', id)).status, 'done');
    });
  }

  it('loses nothing to a kill in the middle of a write', async () => {
    const project = new ReviewedProject({ 'src/years.ts': TYPE_ERROR });
    const first = await project.review();
    project.write({
      '../kill.cjs': `const { promises } = require('node:fs');
        const { open } = promises;
        promises.open = async (file, flags) => {
          const handle = await open(file, flags);
          if (String(file).endsWith('queue.jsonl'))
            handle.appendFile = async (text) => { await handle.write(text.slice(0, 90)); process.kill(process.pid, 'SIGKILL'); };
          return handle;
        };`,
    });
    const killed = spawnSync(
      process.execPath,
      ['--require', '../kill.cjs', CLI, 'health', 'reject', first.pending[0].id],
      { cwd: project.root },
    );
    assert.deepEqual([killed.signal, project.read(QUEUE).endsWith('\n')], ['SIGKILL', false]);
    // Spares the test the seconds until the lock counts as left behind.
    utimesSync(project.path('.ts-oracle/health/state.lock'), 0, 0);
    const { pending, items } = await project.review();
    assert.deepEqual([pending, items], [first.pending, first.items]);
    await project.health('reject', pending[0].id);
    assert.deepEqual(await project.pending(), pending.slice(1));
  });

  it('folds duplicates and supersedes old entries by only adding lines', async () => {
    const project = new ReviewedProject();
    const entry = await project.entryFor('gaps-missing');
    const lines = [
      { ...entry, id: 'a1', status: 'failed', outcome: 'No luck.' },
      entry,
      { ...entry, id: 'b2' },
    ];
    const log = lines.map((line) => `${JSON.stringify({ version: 1, ...line })}\n`).join('');
    project.write({ [QUEUE]: log });
    assert.deepEqual(await project.health('reconcile', '--dry-run'), { folded: 1, superseded: 1 });
    assert.equal(project.read(QUEUE), log);
    await project.health('reconcile');
    assert.deepEqual([await project.pending(), project.read(QUEUE).startsWith(log)], [[entry], true]);
    assert.match(project.read(QUEUE), /"id":"a1".*"superseded".*It was failed\. No luck\./);
    assert.deepEqual(await project.health('reconcile'), { folded: 0, superseded: 0 });
  });

  it('names a state folder that cannot be written', async () => {
    const project = new ReviewedProject();
    mkdirSync(project.path(QUEUE), { recursive: true });
    const { code, stderr } = await project.run('health', 'review');
    assert.deepEqual(
      [code, /queue\.jsonl cannot be written.*\nMake that place writable/.test(stderr)],
      [2, true],
    );
  });

  it('has, whatever happens, exactly one open entry for a gap whose evidence was not decided on', () => {
    const step = fc.oneof(
      fc.record({ evidence: fc.constantFrom('a', 'b', undefined) }),
      fc.record({
        status: fc.constantFrom(
          'rejected' as const,
          'done' as const,
          'failed' as const,
          'interrupted' as const,
        ),
      }),
      fc.constant({ reconciles: true }),
    );
    const property = fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
      const entries = new Map<string, Entry>();
      const all = () => [...entries.values()];
      const take = (changed: Entry[]) => changed.forEach((entry) => entries.set(entry.id, entry));
      let decided: string | undefined;
      for (const one of steps) {
        const open = all().find(isOpen);
        if ('reconciles' in one) take(supersedeOld(all()));
        else if ('status' in one) {
          if (open) take([{ ...open, ...one }]);
          if (open && ['rejected', 'done'].includes(one.status)) decided = open.evidence;
        } else {
          const { evidence } = one;
          const recommendedActions = evidence
            ? [{ kind: 'write-brief', gap: 'g', summary: '', evidence, policy: 'approve' } as const]
            : [];
          take(
            queueAfter(all(), { verdict: 'healthy', why: '', gaps: [], unknown: [], recommendedActions }, ''),
          );
          if (evidence !== decided) decided = undefined;
          assert.deepEqual(
            all()
              .filter(isOpen)
              .map((entry) => entry.evidence),
            evidence && !decided ? [evidence] : [],
          );
        }
      }
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});

describe('health start', () => {
  it('reviews on an interval, once for each root, with a heartbeat until it is killed', async () => {
    const project = new ReviewedProject();
    const ticker = project.start(['health', 'start', '--interval', '1']);
    try {
      await eventually(() => assert.match(ticker.output.stderr, / attention: /));
      const second = await project.run('health', 'start');
      assert.deepEqual([second.code, second.stderr.split(' on ')[0]], [2, `Process ${ticker.child.pid}`]);
      assert.match(
        (await project.run('health', 'status')).stdout,
        new RegExp(`Process ${ticker.child.pid} .* heartbeat`),
      );
      project.write({ 'src/years.ts': TYPE_ERROR });
      await eventually(() => assert.match(ticker.output.stderr, / degraded: /));
    } finally {
      ticker.child.kill('SIGKILL');
      await ticker.done;
    }
    assert.equal((await project.health<HealthStatus>('status')).ticker, null);
  });

  it('does nothing where TS_ORACLE_HEALTH is off', () => {
    const project = new ReviewedProject();
    const env = { ...process.env, TS_ORACLE_HEALTH: 'off' };
    const { status, stdout } = spawnSync(process.execPath, [CLI, 'health', 'start'], {
      cwd: project.root,
      env,
      encoding: 'utf8',
    });
    assert.deepEqual(
      [status, stdout, project.has('.ts-oracle')],
      [0, 'TS_ORACLE_HEALTH is "off", so no reviews were started.\n', false],
    );
  });
});
