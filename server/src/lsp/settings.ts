// The user's editor settings. What a project decides is in its `ts-oracle.json`.
import * as z from 'zod';
import { SETTINGS_SECTION } from '../../../shared/protocol';

const onByDefault = z.boolean().catch(true);
const offByDefault = z.boolean().catch(false);
const gaps = z.object({
  codeLens: onByDefault,
  diagnostics: onByDefault,
  hover: onByDefault,
  /** A survivor that the compiler would reject is not a gap. */
  types: onByDefault,
  /** After a run, each save judges again what it affects. */
  live: onByDefault,
  /** Weak kills are gaps too. */
  strict: offByDefault,
  workers: z.int().min(1).max(64).optional().catch(undefined),
});
const types = z.object({
  /** The compiler's errors. */
  diagnostics: onByDefault,
  findings: onByDefault,
  hover: onByDefault,
  completions: onByDefault,
});
const checks = z.object({
  /** Findings that already existed at `HEAD` show as hints. */
  inherited: onByDefault,
  /** Also asks the other languages' own checkers. */
  native: offByDefault,
});
const settings = z.object({
  gaps: gaps.catch(gaps.parse({})),
  types: types.catch(types.parse({})),
  checks: checks.catch(checks.parse({})),
  /** With `auto`, a folder that has been reviewed once is reviewed again after each change. */
  health: z.object({ auto: z.boolean() }).catch({ auto: true }),
  /** Set by the client if other TypeScript support is active. Hovers and completions then only add to it. */
  besideTypeScript: offByDefault,
  /** Set by our own extension, which has a Gaps view, copies prompts, and follows links to commands. */
  ownClient: offByDefault,
  /** The Node program that runs the project's tests. */
  nodePath: z.string().trim().min(1).catch('node'),
});
const sections = z.object({ [SETTINGS_SECTION]: settings });

export type Settings = z.infer<typeof settings>;
export const DEFAULT_SETTINGS: Settings = settings.parse({});

/** Reads `{ tsOracle: { … } }`. Undefined without that section. A missing or invalid setting gets its default. */
export function readSettings(sent: unknown): Settings | undefined {
  return sections.safeParse(sent).data?.[SETTINGS_SECTION];
}
