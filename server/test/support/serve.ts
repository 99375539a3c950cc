import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import type { ErrorRecord } from '../../src/cli/types/line-session';
import type { CompleteResult, ScopeResult, TypeResult, ValidateResult } from '../../src/workspace';
import type { Project } from './project';

const CURSOR = '‸';

/** A client of the built `ts-oracle serve`. */
export class Serve {
  readonly process;
  private readonly frames;
  private lastId = 0;

  constructor(project: Project) {
    this.process = project.start(['serve']);
    this.frames = createInterface(this.process.child.stdout)[Symbol.asyncIterator]();
  }

  async send(op: string, params: object = {}) {
    const id = ++this.lastId;
    this.process.child.stdin.write(`${JSON.stringify({ proto: 1, id, op, params })}\n`);
    const { value, done } = await this.frames.next();
    assert.ok(!done, this.process.output.stderr);
    const frame = JSON.parse(value);
    assert.equal(frame.id, id);
    return frame;
  }

  async ask<Result = Record<string, unknown>>(op: string, params?: object): Promise<Result> {
    const frame = await this.send(op, params);
    assert.ok(frame.ok, JSON.stringify(frame.error));
    return frame.result;
  }

  async failure(op: string, params?: object): Promise<Required<ErrorRecord>> {
    const frame = await this.send(op, params);
    assert.ok(!frame.ok, JSON.stringify(frame.result));
    return frame.error;
  }

  validate(file: string, content?: string) {
    return this.ask<ValidateResult>('validate', { file, content });
  }

  async codes(file: string, content?: string) {
    return (await this.validate(file, content)).diagnostics.map(({ code }) => code);
  }

  /** In these three, `‸` in the content marks the position. */
  scope(file: string, marked?: string) {
    return this.ask<ScopeResult>('scope', { file, ...(marked === undefined ? {} : atCursor(marked)) });
  }

  async complete(file: string, marked: string, params: object = {}) {
    return (await this.ask<CompleteResult>('complete', { file, ...atCursor(marked), ...params })).entries;
  }

  type(file: string, marked: string) {
    return this.ask<TypeResult>('type', { file, ...atCursor(marked) });
  }

  close() {
    this.process.child.stdin.end();
    return this.process.done;
  }
}

function atCursor(marked: string) {
  if (!marked.includes(CURSOR)) return { content: marked };
  const lines = marked.slice(0, marked.indexOf(CURSOR)).split('\n');
  return {
    content: marked.replace(CURSOR, ''),
    position: { line: lines.length, character: lines.at(-1)!.length },
  };
}
