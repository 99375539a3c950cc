import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { residentBytesBelow } from '../measure';

export const REPOSITORY = path.join(__dirname, '..', '..', '..');

/** The built `ts-oracle serve`, timed from outside as its clients see it. */
export class Session {
  private readonly child;
  private readonly frames;

  constructor(root: string) {
    const program = [path.join(REPOSITORY, 'dist', 'cli.js'), 'serve', '--root', root];
    this.child = spawn(process.execPath, program, { stdio: ['pipe', 'pipe', 'ignore'] });
    this.frames = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  async ask<Result>(op: string, params: object): Promise<Result> {
    this.child.stdin.write(`${JSON.stringify({ proto: 1, id: 0, op, params })}\n`);
    const { done, value } = await this.frames.next();
    if (done) throw new Error('ts-oracle serve has ended.');
    const { ok, result, error } = JSON.parse(value);
    if (!ok) throw new Error(`${error.detail} ${error.recipe}`);
    return result;
  }

  /** With the native compiler's process, if there is one. */
  async residentMegabytes(): Promise<number> {
    const sizes = await residentBytesBelow(this.child.pid ?? 0);
    return Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1e6);
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    if (this.child.exitCode === null) await once(this.child, 'exit');
  }
}
