import { rm } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../config';
import { Refusal } from '../../refusal';
import { isOfLaterRelease, openStateFolder, whileLocked, writeAtomically } from '../../storage';
import { digest } from '../../text';
import type { Draft, Envelope } from '../envelope';
import { collect, listStored, makeRoom, type Collected } from './collect';
import {
  FOLDER,
  idsStarting,
  keyOf,
  ledgerPath,
  answerFile,
  readRecord,
  withId,
  type LedgerRecord,
} from './records';

const DEFAULTS = { quotaMegabytes: 128, retentionDays: 90 };
const NAMED_IDS = 3;
const DAY_MS = 24 * 3_600_000;

interface Listed extends Pick<Envelope, 'id' | 'query' | 'address' | 'projection'> {
  revision: number;
  committedAt: string;
  pinned: boolean;
}

/** The answers of one root. Each is written once, whole, and never changed. */
export class Ledger {
  private readonly quota: number;
  private readonly retentionMs: number;

  /** Without a config nothing is collected: the project's invalid config may have set higher limits. */
  constructor(
    private readonly root: string,
    config?: Config,
  ) {
    this.quota = config ? (config.ledger?.quotaMegabytes ?? DEFAULTS.quotaMegabytes) * 2 ** 20 : Infinity;
    this.retentionMs = config ? (config.ledger?.retentionDays ?? DEFAULTS.retentionDays) * DAY_MS : Infinity;
  }

  async recall(head: Pick<Draft, 'query' | 'address'>, basis: string): Promise<Envelope | undefined> {
    return (await this.revisionsOf(head)).find((record) => record.basis === basis)?.answer;
  }

  /** Returns a matching stored answer, or else stores the draft as a new revision. */
  async commit(draft: Draft, basis = digest(JSON.stringify(draft))): Promise<Envelope> {
    const existing = existingAnswer(draft, basis, await this.revisionsOf(draft));
    if (existing) return existing;
    return this.exclusively(async () => {
      const revisions = await this.revisionsOf(draft);
      const concurrent = existingAnswer(draft, basis, revisions);
      if (concurrent) return concurrent;
      const answer = withId(draft, (revisions.at(-1)?.answer.versions.revision ?? 0) + 1);
      const text = `${JSON.stringify({ version: 1, committedAt: new Date().toISOString(), basis, answer })}\n`;
      // A later release has already stored this answer, and its file must not be overwritten.
      if (await isOfLaterRelease(ledgerPath(this.root, answerFile(answer.id)))) return answer;
      await makeRoom(this.root, Buffer.byteLength(text), this.quota);
      await this.write(answerFile(answer.id), text);
      return answer;
    });
  }

  /** `given` is an id, or enough of its start. */
  async show(given: string): Promise<Envelope> {
    const id = await this.idLike(given);
    const record = id === undefined ? undefined : await readRecord(this.root, id);
    if (record === 'damaged')
      throw new Refusal(
        `The answer ${id} is damaged, or in a format of a later release.`,
        'Ask its query again, or restore its file.',
      );
    if (record) return record.answer;
    throw new Refusal(
      `The ledger has no answer "${given}". It may have been collected.`,
      'Run "ts-oracle ledger list" to see the stored answers.',
    );
  }

  /** The latest first. */
  async list({ limit = Infinity, pinned = false } = {}): Promise<{
    answers: Listed[];
    count: number;
    bytes: number;
  }> {
    const kept = (await listStored(this.root)).filter(({ isPinned }) => isPinned || !pinned).toReversed();
    const answers: Listed[] = [];
    for (const { id, isPinned } of kept.slice(0, limit)) {
      const record = await readRecord(this.root, id);
      if (typeof record !== 'object') continue;
      const { committedAt, answer } = record;
      const { query, address, projection, versions } = answer;
      answers.push({
        id,
        query,
        address,
        projection,
        revision: versions.revision,
        committedAt,
        pinned: isPinned,
      });
    }
    return { answers, count: kept.length, bytes: kept.reduce((sum, { bytes }) => sum + bytes, 0) };
  }

  /** Returns the whole id. */
  setPinned(given: string, isPinned: boolean): Promise<string> {
    return this.exclusively(async () => {
      // Unpinning does not read the answer, so that a damaged one can be unpinned and collected.
      const id = (isPinned ? undefined : await this.idLike(given)) ?? (await this.show(given)).id;
      const pin = path.join('pins', id);
      await (isPinned ? this.write(pin, '') : rm(ledgerPath(this.root, pin), { force: true }));
      return id;
    });
  }

  gc({ dryRun = false } = {}): Promise<Collected> {
    const work = (): Promise<Collected> =>
      collect(this.root, { quota: this.quota, before: Date.now() - this.retentionMs, dryRun });
    return dryRun ? work() : this.exclusively(work);
  }

  /** The revisions of one answer share the first half of their ids. */
  private async idLike(given: string): Promise<string | undefined> {
    const ids = /^[\da-f]{4,}$/.test(given) ? await idsStarting(this.root, given) : [];
    if (ids.length < 2) return ids[0];
    throw new Refusal(
      `${ids.length} answers have an id that starts with "${given}".`,
      `Give more of it, as in ${ids.toSorted().slice(0, NAMED_IDS).join(' or ')}.`,
    );
  }

  /** Oldest first. */
  private async revisionsOf(head: Pick<Draft, 'query' | 'address'>): Promise<LedgerRecord[]> {
    const ids = await idsStarting(this.root, keyOf(head));
    const records = await Promise.all(ids.map((id) => readRecord(this.root, id)));
    return records
      .filter((record) => typeof record === 'object')
      .filter(({ answer }) => answer.query === head.query && answer.address === head.address)
      .toSorted((a, b) => a.answer.versions.revision - b.answer.versions.revision);
  }

  private async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return whileLocked(path.join(await openStateFolder(this.root, FOLDER), 'answers'), work);
  }

  private async write(place: string, text: string): Promise<void> {
    await openStateFolder(this.root, path.join(FOLDER, path.dirname(place)));
    await writeAtomically(ledgerPath(this.root, place), text);
  }
}

function existingAnswer(draft: Draft, basis: string, revisions: LedgerRecord[]): Envelope | undefined {
  // If the data behind a stored answer is gone, as when a later run replaces the results, that answer still stands.
  const measured = revisions.findLast(
    ({ answer: { object, projection, versions } }) =>
      !('absent' in object) &&
      projection === draft.projection &&
      isDeepStrictEqual(versions, { ...draft.versions, revision: versions.revision }),
  );
  return (('absent' in draft.object && measured) || revisions.find((record) => record.basis === basis))
    ?.answer;
}
