// Reads the project through the host's two callbacks. The provider never reads the project from disk.
import { createHash } from 'node:crypto';
import { ResponseError } from 'vscode-jsonrpc/node';
import type * as z from 'zod';
import { contentOf, type Content } from '../git';
import { Refusal } from '../refusal';
import { isStale } from './failures';
import { blobs, tree, type Baseline } from './messages';

const BATCH = 64;
const MOST_TOTAL_BYTES = 256 * 2 ** 20;

type AskHost = (method: string, params: object) => Promise<unknown>;

interface Blob {
  /** Our own digest, so that a wrong id from the host cannot corrupt the cache. */
  id: string;
  content: Content;
}

/** The content that one evaluation reads. It is not shared, because an assessment must list every blob that it used. */
export class HostContent {
  /** Every blob that the host sent, including those with a wrong hash. */
  readonly served = new Set<string>();
  private readonly read = new Map<string, Blob>();
  private readonly refused = new Map<string, string>();
  private bytes = 0;

  constructor(private readonly askHost: AskHost) {}

  list(baseline: Baseline): Promise<z.infer<typeof tree>> {
    return this.ask('workspace/listTree', { baseline }, tree);
  }

  async load(refs: Iterable<string>): Promise<void> {
    const wanted = [...new Set(refs)];
    for (let at = 0; at < wanted.length; at += BATCH) await this.loadBatch(wanted.slice(at, at + BATCH));
  }

  blob(ref: string): Blob {
    const problem = this.refused.get(ref) ?? 'The host did not send its content.';
    return this.read.get(ref) ?? unreadable(ref, problem);
  }

  private async loadBatch(refs: string[]): Promise<void> {
    try {
      const answer = await this.ask('workspace/readBlob', { blobs: refs }, blobs);
      for (const { id, encoding, bytes } of answer.blobs)
        if (refs.includes(id)) this.take(id, Buffer.from(bytes, encoding));
    } catch (error) {
      if (!(error instanceof HostRefusal)) throw error;
      // One blob that is missing or too large fails its whole batch.
      if (refs.length > 1) for (const ref of refs) await this.loadBatch([ref]);
      else for (const ref of refs) this.refused.set(ref, error.message);
    }
  }

  private take(ref: string, bytes: Buffer): void {
    this.served.add(ref);
    this.bytes += bytes.length;
    if (this.bytes > MOST_TOTAL_BYTES)
      throw new Refusal('The code and configs are more than 256 MiB.', 'Grant a part of the workspace.');
    const id = createHash('sha256').update(bytes).digest('hex');
    const claimed = /^blob:sha256:([0-9a-f]{64})$/.exec(ref)?.[1] ?? id;
    if (claimed === id) this.read.set(ref, { id, content: contentOf(bytes) });
    else this.refused.set(ref, `The content that the host sent does not have the hash ${ref}.`);
  }

  private async ask<Answer>(method: string, params: object, schema: z.ZodType<Answer>): Promise<Answer> {
    const answer = await this.askHost(method, params).catch((error: unknown) => {
      if (isStale(error) || !(error instanceof ResponseError)) throw error;
      throw new HostRefusal(`${method} failed: ${error.message}`, 'Look at the grant, and at the host.');
    });
    const { data } = schema.safeParse(answer);
    if (data) return data;
    throw new Refusal(`The answer to ${method} does not follow its schema.`, 'Correct the host.');
  }
}

class HostRefusal extends Refusal {}

export function unreadable(ref: string, problem: string): Blob {
  return { id: `unread ${ref}`, content: { problem, isLasting: false } };
}
