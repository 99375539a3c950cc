// One file for each answer. An id joins a digest of the query and a digest of the answer, so its content never changes.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { parseAs, STATE_FOLDER } from '../../storage';
import { digest } from '../../text';
import type { Draft, Envelope } from '../envelope';

export const FOLDER = 'ledger';
export const ID = /^[\da-f]{24}$/;
const KEY_LENGTH = 12;

const recordSchema = z.object({
  version: z.literal(1),
  committedAt: z.iso.datetime(),
  basis: z.string(),
  /** Kept as it was written, whatever a later envelope holds. */
  answer: z.custom<Envelope>((value) => typeof value === 'object' && value !== null),
});

export type LedgerRecord = z.infer<typeof recordSchema>;

export function ledgerPath(root: string, ...names: string[]): string {
  return path.join(root, STATE_FOLDER, FOLDER, ...names);
}

/** Relative to the ledger's folder. All revisions of an answer lie in one of 256 folders. */
export function answerFile(id: string): string {
  return path.join('answers', id.slice(0, 2), `${id}.json`);
}

export function keyOf({ query, address }: Pick<Draft, 'query' | 'address'>): string {
  return digest(JSON.stringify([query, address])).slice(0, KEY_LENGTH);
}

export function withId(
  { query, address, projection, object, warnings, versions }: Draft,
  revision: number,
): Envelope {
  const body = { query, address, projection, object, warnings, versions: { ...versions, revision } };
  return { id: idOf(body), ...body };
}

export async function readRecord(root: string, id: string): Promise<LedgerRecord | 'damaged' | undefined> {
  const text = await readFile(ledgerPath(root, answerFile(id)), 'utf8').catch(() => undefined);
  if (text === undefined) return undefined;
  const record = parseAs(recordSchema, text);
  if (!record) return 'damaged';
  const { id: own, ...body } = record.answer;
  return own === id && idOf(body) === id ? record : 'damaged';
}

/** `prefix` must have at least two characters. */
export async function idsStarting(root: string, prefix: string): Promise<string[]> {
  const names = await readdir(ledgerPath(root, 'answers', prefix.slice(0, 2))).catch(() => []);
  return names
    .filter((name) => name.startsWith(prefix) && name.endsWith('.json'))
    .map((name) => path.basename(name, '.json'));
}

function idOf(body: Omit<Envelope, 'id'>): string {
  return keyOf(body) + digest(JSON.stringify(body)).slice(0, KEY_LENGTH);
}
