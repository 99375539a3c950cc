import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { findRoot } from '../../config';
import { messageOf, Refusal, type RefusalKind } from '../../refusal';
import { recordFailure } from '../../storage';
import { typeOps, withinLimit, Workspace, type TypeService } from '../../workspace';

const { complete, diagnosticRecord, fileContent, filePath, optional, scope, type, validate } = typeOps;

const PROTO = 1;
/** `JSON.stringify` recurses, so echoing a deeply nested id would overflow the stack. */
const MOST_ID_DEPTH = 100;

export interface ErrorRecord {
  kind: RefusalKind | 'protocol' | 'oracle-crashed';
  detail: string;
  recipe?: string;
}

type Frame = { proto: typeof PROTO; id: unknown } & (
  { ok: true; result: object } | { ok: false; error: ErrorRecord }
);

const request = z.object({ proto: z.literal(PROTO), op: z.string(), params: z.unknown().optional() });
const initParams = z.strictObject({
  root: filePath,
  config: optional(filePath),
  cells_dir: optional(filePath),
  seam: optional(filePath),
});
const updateParams = z.strictObject({
  file: filePath,
  content: z.union([fileContent, z.null()], 'expected the text, or null to clear the overlay'),
});

/** One client of the line protocol: it turns each line into the frame that answers it. */
export class LineSession {
  /** `shutdown` has been answered. */
  ended = false;
  private workspace?: Workspace;
  private readonly ops = new Map<string, (params: unknown) => object | Promise<object>>([
    ['init', (params) => this.init(params)],
    ['update', (params) => this.update(params)],
    ['validate', (params) => validate(this.types, params)],
    ['scope', (params) => scope(this.types, params)],
    ['complete', (params) => complete(this.types, params)],
    ['type', (params) => type(this.types, params)],
    ['shutdown', () => this.shutDown()],
  ]);

  /** `defaultRoot` serves until an `init` names another. */
  constructor(private readonly defaultRoot: string | undefined) {}

  /** Never rejects. `line` is undefined if it was too long. `op` is absent unless the line named a known one. */
  async answer(line: string | undefined): Promise<{ op?: string; frame: Frame }> {
    let id: unknown = null;
    let op: string | undefined;
    try {
      const message = parseLine(line);
      id = idOf(message);
      const { op: name, params = {} } = request.parse(message);
      const run = this.ops.get(name);
      if (!run) {
        const known = [...this.ops.keys()].join(', ');
        throw new Refusal(`There is no op "${name}". The known ones are ${known}.`, 'Use one of those.');
      }
      op = name;
      return { op, frame: { proto: PROTO, id, ok: true, result: await run(params) } };
    } catch (error) {
      return { op, frame: { proto: PROTO, id, ok: false, error: await this.describe(error) } };
    }
  }

  dispose(): void {
    this.workspace?.dispose();
  }

  private get types(): TypeService {
    this.workspace ??= new Workspace(existing('folder', this.defaultRoot ?? findRoot(process.cwd())));
    return this.workspace.types;
  }

  private async init(params: unknown): Promise<object> {
    const { root: given, config, cells_dir: cellsDir, seam } = initParams.parse(params);
    const root = existing('folder', given);
    const tsconfig = config && existing('file', path.resolve(root, config));
    this.dispose();
    // The workspace is kept even if the root has no compiler, because packages below it may have their own.
    this.workspace = new Workspace(root);
    const { types } = this.workspace;
    types.overrides = { tsconfig, cellsDir, seam };
    const survey = await types.survey();
    return {
      ts_version: survey.version,
      config_file: survey.config === undefined ? null : types.relative(survey.config),
      root_files: survey.rootFiles,
      diagnostics: survey.configDiagnostics.map((diagnostic) => diagnosticRecord(types, diagnostic)),
      degraded: survey.configDiagnostics.length > 0,
    };
  }

  private update(params: unknown): object {
    const { file, content } = updateParams.parse(params);
    const absolute = path.resolve(this.types.root, file);
    if (existsSync(absolute) && statSync(absolute).isDirectory())
      throw new Refusal(`${file} is a folder.`, 'Name a file.');
    return {
      version: this.types.setOverlay(file, content === null ? undefined : withinLimit(file, content)),
    };
  }

  private shutDown(): object {
    this.ended = true;
    return {};
  }

  private async describe(error: unknown): Promise<ErrorRecord> {
    if (error instanceof z.ZodError) {
      const problems = error.issues.map((issue) => `${issue.path.join('.') || 'params'}: ${issue.message}`);
      return { kind: 'protocol', detail: `${problems.join('; ')}.`, recipe: 'Correct the request.' };
    }
    if (error instanceof Refusal)
      return { kind: error.kind ?? 'protocol', detail: error.message, recipe: error.fix };
    const log = this.workspace && (await recordFailure(this.workspace.root, 'serve', error));
    const recipe = `Ask again: the next op gets a new compiler.${log ? ` The details are in ${log}.` : ''}`;
    return { kind: 'oracle-crashed', detail: messageOf(error).split('\n')[0] ?? '', recipe };
  }
}

function parseLine(line: string | undefined): object {
  if (line === undefined)
    throw new Refusal(
      'The line is longer than 32 MiB.',
      'Send one request a line, with a file of at most 4 MiB.',
    );
  const fix = 'Send one JSON object a line.';
  let message: unknown;
  try {
    message = JSON.parse(line);
  } catch (error) {
    throw new Refusal(`The line is not JSON: ${messageOf(error)}.`, fix);
  }
  if (typeof message === 'object' && message !== null && !Array.isArray(message)) return message;
  throw new Refusal('The line is not a JSON object.', fix);
}

function idOf(message: object): unknown {
  const id = ('id' in message ? message.id : undefined) ?? null;
  if (isWithin(MOST_ID_DEPTH, id)) return id;
  throw new Refusal(`The id is nested more than ${MOST_ID_DEPTH} levels deep.`, 'Use a number or a string.');
}

function isWithin(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((inner) => isWithin(depth - 1, inner));
}

function existing(kind: 'file' | 'folder', given: string): string {
  const absolute = path.resolve(given);
  if (existsSync(absolute) && statSync(absolute).isDirectory() === (kind === 'folder')) return absolute;
  throw new Refusal(`${absolute} is not a ${kind}.`, `Give the path of a ${kind} that exists.`);
}
