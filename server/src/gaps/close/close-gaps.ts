// From leads to proven tests: choose, write, compile, format, prove, and start again without what has failed.
import { groupBy } from '../../group-by';
import { contains } from '../../text';
import type { MutantCase } from '../coverage/mutant-case';
import type { ClosedGaps, TestEdit } from '../model';
import { keyOf } from '../probe/core/search/values';
import { chooseTests, type Chosen } from './choose';
import type { NewError } from './compile';
import { prove, type Proof } from './prove';
import type { Lead, Quest, WitnessSearch } from './search';
import { whileServed, type TestTarget, type Workers } from './serve';
import { mockLibraryOf } from './write/assertions';
import { formatted } from './write/format';

/** Why a test that was written is not shown. */
export interface Rejection {
  kind: 'compile' | 'fails' | 'disturbs' | 'side-effect' | 'misses';
  message: string;
}

export interface Closing {
  closed: ClosedGaps[];
  edits: TestEdit[];
  /** By the id of a mutant, what became of the last test for it. */
  rejections: Map<string, Rejection>;
}

interface Proposal {
  target: TestTarget;
  served: string;
  tests: (Chosen & { title: string })[];
  /** Set once it is proven: the title of the test that detects each mutant. */
  kills?: Map<string, string>;
}

/** The last few only take tests out, so that what is left is proven together. */
const MAX_ROUNDS = 8;
const ROUNDS_WITH_NEW_TESTS = 4;
/** "Object is possibly undefined", and the like. */
const MAY_BE_ABSENT = new Set([2531, 2532, 2533, 18_047, 18_048, 18_049]);

export class GapCloser {
  private readonly rejected = new Set<Lead>();
  private readonly optional = new Set<Lead>();
  private readonly clearing = new Set<Lead>();
  private readonly rejections = new Map<string, Rejection>();
  private readonly proven = new Map<string, Proposal>();
  private readonly open: MutantCase[];

  constructor(
    private readonly workers: Workers,
    private readonly search: WitnessSearch,
    private readonly quests: Quest[],
    private readonly errorsIn: (target: TestTarget, text: string) => Promise<NewError[]>,
  ) {
    this.open = quests.flatMap(({ open }) => open);
  }

  async close(): Promise<Closing> {
    const ids = this.open.map(({ mutant }) => mutant.id);
    const counts = (lead: Lead): boolean => !this.rejected.has(lead);
    let chosen: Chosen[] = [];
    let proposals: Proposal[] = [];
    await this.search.search(this.quests);
    for (let round = 0; round < MAX_ROUNDS && !this.workers.stop.aborted; round++) {
      const takesNewTests = round === 0 || (round < ROUNDS_WITH_NEW_TESTS && !this.search.runs.isOver);
      chosen = takesNewTests
        ? chooseTests(this.search.leads.filter(counts), ids)
        : chosen.filter(({ lead }) => counts(lead));
      const byFile = groupBy(chosen, ({ lead }) => [lead.target]);
      const made = await Promise.all(Array.from(byFile, ([target, own]) => this.propose(target, own)));
      proposals = made.filter((proposal) => proposal !== undefined);
      await this.proveAll(proposals.filter(({ kills }) => !kills));
      if (made.every((proposal) => proposal?.kills)) break;
      const isLost = (id: string): boolean =>
        this.rejections.has(id) && !this.search.leads.some((lead) => counts(lead) && lead.checks.has(id));
      const lost = this.quests.filter(({ open }) => open.some(({ mutant }) => isLost(mutant.id)));
      if (round + 1 < ROUNDS_WITH_NEW_TESTS) await this.search.search(lost, counts);
    }
    return this.closingOf(proposals.filter(({ kills }) => kills));
  }

  /** Nothing if the compiler rejects a test. */
  private async propose(target: TestTarget, chosen: Chosen[]): Promise<Proposal | undefined> {
    const { root, syntax, suite } = this.workers;
    const { file, text: before, model } = target;
    const drafts = chosen.flatMap(({ lead, checks, mutants }) => {
      const { template, candidate, outcome, seed } = lead;
      const own = mutants.flatMap((id) => this.open.find(({ mutant }) => mutant.id === id) ?? []);
      const facts = own.map(({ mutant: { label, symbol }, facts: all }) => ({ ...all, label, symbol }));
      const [isOptional, clearsMocks] = [this.optional.has(lead), this.clearing.has(lead)];
      return { template, candidate, outcome, seed, checks, facts, isOptional, clearsMocks };
    });
    const runner = suite.runner.capabilities;
    const written = await syntax('writeTests', { root, file, text: before, model, drafts, runner });
    const key = keyOf([file, written.text]);
    const known = this.proven.get(key);
    if (known?.kills) return known;

    const [errors, served] = await Promise.all([
      this.errorsIn(target, written.text),
      formatted(suite.context, { file, before, after: written.text }),
    ]);
    for (const { offset, code, message } of errors) {
      const own = chosen.filter(
        (_, at) => written.tests[at] && contains(written.tests[at].span, { start: offset, end: offset }),
      );
      const importing = chosen.filter(({ lead }) => lead.template.imports.length > 0);
      for (const test of [own, importing, chosen].find(({ length }) => length > 0) ?? []) {
        const mayBeMended = MAY_BE_ABSENT.has(code) && !drafts[chosen.indexOf(test)]?.isOptional;
        if (mayBeMended) this.optional.add(test.lead);
        else this.reject(test, { kind: 'compile', message });
      }
    }
    const proposal = {
      target,
      served,
      tests: chosen.map((test, at) => ({ ...test, title: written.tests[at]?.title ?? '' })),
    };
    this.proven.set(key, proposal);
    return errors.length === 0 ? proposal : undefined;
  }

  private proveAll(proposals: Proposal[]): Promise<void> {
    return whileServed(this.workers, proposals, async (served) => {
      for (const proposal of served) {
        const files = new Set(proposal.tests.flatMap(({ mutants }) => mutants.map((id) => this.fileOf(id))));
        const open = this.open.filter(({ mutant }) => files.has(mutant.file));
        this.conclude(proposal, await prove(this.workers, proposal.target, open));
      }
    });
  }

  private fileOf(id: string): string | undefined {
    return this.open.find(({ mutant }) => mutant.id === id)?.mutant.file;
  }

  private conclude(proposal: Proposal, proof: Proof): void {
    const { tests } = proposal;
    const titled = (titles: string[] | undefined): Proposal['tests'] =>
      tests.filter(({ title }) => title === titles?.at(-1));
    if (proof.kind === 'blocked') {
      for (const test of tests) this.reject(test, { kind: 'side-effect', message: proof.action.subject });
    } else if (proof.kind === 'fails') {
      const own = proof.failures.flatMap(({ test, message }) =>
        titled(test?.titles).map((one) => ({ one, message })),
      );
      for (const { one, message } of own) {
        const mayBeMended = one.checks.some(mockLibraryOf) && !this.clearing.has(one.lead);
        if (mayBeMended) this.clearing.add(one.lead);
        else this.reject(one, { kind: 'fails', message });
      }
      if (own.length > 0) return;
      // Another test has failed, most likely on what the last new one before it has left.
      const [failed, message = ''] = [proof.failures[0]?.test, proof.failures[0]?.message];
      const earlier = proof.tests.slice(
        0,
        Math.max(
          0,
          proof.tests.findIndex(({ position }) => position === failed?.position),
        ),
      );
      const suspects = earlier.flatMap(({ titles }) => titled(titles)).slice(-1);
      for (const test of suspects.length > 0 ? suspects : tests)
        this.reject(test, { kind: 'disturbs', message });
    } else {
      const kills = [...proof.kills].flatMap(([id, { titles }]) =>
        titled(titles).map(({ title }) => [id, title] as const),
      );
      const idle = tests.filter(({ title }) => !kills.some(([, killer]) => killer === title));
      const missed = (test: Chosen): string[] => test.mutants.filter((id) => !proof.kills.has(id));
      for (const id of tests.flatMap(missed)) this.rejections.set(id, { kind: 'misses', message: '' });
      // An earlier test that detects a mutant too takes it over, so that the next round leaves the idle one out.
      for (const test of idle) {
        this.rejected.add(test.lead);
        for (const id of test.mutants) this.handOver(id, test, titled(proof.kills.get(id)?.titles)[0]);
      }
      if (idle.length === 0) proposal.kills = new Map(kills);
    }
  }

  private handOver(id: string, from: Chosen, to: Chosen | undefined): void {
    const [check] = to?.checks ?? [];
    const rank = from.lead.checks.get(id)?.check.rank ?? 0;
    if (to && check) to.lead.checks.set(id, { check: { ...check, rank }, isOwn: false });
  }

  private reject({ lead, mutants }: Chosen, rejection: Rejection): void {
    this.rejected.add(lead);
    for (const id of mutants) this.rejections.set(id, rejection);
  }

  /** A mutant that the tests of two files detect is listed with the one that was written for it. */
  private closingOf(proposals: Proposal[]): Closing {
    const claimed = new Map<string, Proposal>();
    for (const isMeant of [true, false])
      for (const proposal of proposals)
        for (const id of proposal.kills?.keys() ?? [])
          if (!claimed.has(id) && (!isMeant || proposal.tests.some(({ mutants }) => mutants.includes(id))))
            claimed.set(id, proposal);
    const sorted = proposals.toSorted((a, b) => (a.target.file < b.target.file ? -1 : 1));
    const closed = sorted.flatMap((proposal) =>
      proposal.tests.map(({ title }) => {
        const detected = this.open
          .map(({ mutant }) => mutant.id)
          .filter((id) => proposal.kills?.get(id) === title);
        const own = detected.filter((id) => claimed.get(id) === proposal);
        return { file: proposal.target.file, test: title, mutants: own.length > 0 ? own : detected };
      }),
    );
    const edits = sorted.map(({ target: { file, text, model }, served }) => ({
      file,
      before: model ? undefined : text,
      after: served,
    }));
    return { closed, edits, rejections: this.rejections };
  }
}
