// The type operations of the line protocol, which the one-shot commands and MCP use too.
import path from 'node:path';
import * as z from 'zod';
import type { Position } from '../../text';
import type { CompilerDiagnostic, FileRange } from '../../types';
import type {
  CompleteResult,
  DiagnosticRecord,
  PlaceRecord,
  ScopeResult,
  TypeResult,
  ValidateResult,
} from './results';
import type { TypeService } from './type-service';

const DEFAULT_MAX = 50;

export const filePath = z
  .string()
  .min(1)
  .refine((text) => !text.includes('\0'), 'a path cannot hold a NUL')
  // The compilers treat a backslash as a separator, even where the system does not.
  .refine((text) => path.sep === '\\' || !text.includes('\\'), 'write a path with "/"')
  .refine((text) => !/\p{Surrogate}/u.test(text), 'a path cannot hold a lone surrogate');
/** Positions do not count a byte order mark. */
export const fileContent = z.string().transform((text) => text.replace(/^\uFEFF/, ''));

/** JSON writers give `null` for what they leave out. */
export function optional<Output>(schema: z.ZodType<Output>): z.ZodType<Output | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

const position = z
  .object({ line: z.int().min(1), character: z.int().min(0) })
  .transform(({ line, character }): Position => ({ line, column: character + 1 }));

/** Strict, as a misspelt `content` would give an answer about the file on disk. */
const about = z.strictObject({ file: filePath, content: optional(fileContent) });

export async function validate(
  types: TypeService,
  params: unknown,
  signal?: AbortSignal,
): Promise<ValidateResult> {
  const answer = await types.validate({ ...about.parse(params), signal });
  return {
    diagnostics: [...answer.configDiagnostics, ...answer.diagnostics].map((one) =>
      diagnosticRecord(types, one),
    ),
    conform_findings: answer.findings.map(
      ({ rule, severity, message, help, range: { start }, introduced, fingerprint }) => ({
        rule,
        message: `${message} ${help}`,
        line: start.line,
        character: start.column - 1,
        severity,
        baselined: !introduced,
        fingerprint,
      }),
    ),
    ignored: answer.ignored,
    facts: answer.facts,
    markers: answer.markers,
    degraded: answer.degraded,
    unchecked: answer.unchecked,
    ts_version: answer.version,
    config_file: answer.config === undefined ? null : types.relative(answer.config),
  };
}

export async function scope(types: TypeService, params: unknown, signal?: AbortSignal): Promise<ScopeResult> {
  const { position: at, ...question } = about.extend({ position: optional(position) }).parse(params);
  const { symbols, brands, cell, seam } = await types.scope({ ...question, signal }, at);
  return {
    symbols: symbols.map(({ name, kind, typeText }) => ({ name, kind, type_text: typeText })),
    cell: cell ?? null,
    seam_file: seam === undefined ? null : types.relative(seam),
    branded: brands.map(({ name, base, exportedBy, heuristic }) => ({
      name,
      base,
      seam: types.relative(exportedBy),
      heuristic,
    })),
  };
}

const completeParams = about.extend({
  position,
  prefix: optional(z.string()),
  max: optional(z.int().min(0)),
});

export async function complete(
  types: TypeService,
  params: unknown,
  signal?: AbortSignal,
): Promise<CompleteResult> {
  const { position: at, prefix, max = DEFAULT_MAX, ...question } = completeParams.parse(params);
  const { entries, cut } = await types.complete({ ...question, signal }, at, { prefix, max });
  return {
    entries: entries.map(({ name, kind, typeText, unsafe }) => ({
      name,
      kind,
      type_text: typeText,
      unsafe: unsafe !== undefined,
      reason: unsafe,
    })),
    truncated: cut,
  };
}

export async function type(types: TypeService, params: unknown, signal?: AbortSignal): Promise<TypeResult> {
  const { position: at, ...question } = about.extend({ position }).parse(params);
  const { display = '', documentation = '', brand } = (await types.typeAt({ ...question, signal }, at)) ?? {};
  const placeRecord = ({ file, range }: FileRange): PlaceRecord => ({
    file: types.relative(file),
    line: range.start.line,
  });
  return {
    display,
    documentation,
    brand: brand && {
      name: brand.name,
      base: brand.base,
      heuristic: brand.heuristic,
      declared: brand.declaration ? placeRecord(brand.declaration) : null,
      makers: brand.makers.map((maker) => ({ name: maker.name, ...placeRecord(maker) })),
    },
  };
}

export function diagnosticRecord(types: TypeService, diagnostic: CompilerDiagnostic): DiagnosticRecord {
  const { code, category, message, file, range } = diagnostic;
  return {
    code,
    category,
    message,
    file: types.relative(file),
    line: range.start.line,
    character: range.start.column - 1,
  };
}
