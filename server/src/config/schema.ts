import * as z from 'zod';
import { PERMISSIONS, POLICY } from '../../../shared/health-policy';
import { isDocumentFile } from '../files';

const globs = z.array(z.string().min(1));

const authoredMutant = z
  .strictObject({
    name: z.string().min(1).describe('What the fault is called in reports.'),
    file: z.string().min(1).describe('The source file, relative to this file.'),
    find: z.string().min(1).describe('Text that occurs exactly once in that file.'),
    replace: z.string().describe('What takes its place.'),
  })
  .refine(({ find, replace }) => find !== replace, { path: ['replace'], error: 'the same text as "find"' });

const acceptedGap = z.strictObject({
  file: z.string().min(1).describe('Where the code was when the gap was accepted.'),
  function: z.string().optional().describe('For the reader.'),
  change: z.string().optional().describe('For the reader.'),
  reason: z.string().trim().min(1).describe('Why the gap needs no test.'),
  mutants: z.array(z.string().min(1)).min(1).describe("The keys of the gap's mutants."),
});

export type AcceptedGap = z.infer<typeof acceptedGap>;

const tighterPolicy = z.strictObject(
  Object.fromEntries(
    Object.entries(POLICY).map(([kind, given]) => {
      const allowed = PERMISSIONS.slice(PERMISSIONS.indexOf(given));
      const error = `expected "${allowed.join('" or "')}", as the policy can only be tightened`;
      return [kind, z.enum(allowed, { error }).optional()];
    }),
  ),
);

export const ruleLevel = z.enum(['off', 'hint', 'warning', 'error']);

export const ruleDetails = z.strictObject({
  severity: ruleLevel.optional().describe('A hint does not block.'),
  exclude: globs.optional().describe('Globs of files to leave out of this rule.'),
  limit: z.int().optional(),
});

export type RuleChoices = Record<string, z.infer<typeof ruleLevel | typeof ruleDetails> | undefined>;

/** Accepts any rule id. `checks/` validates them, as only it knows the rules. */
const anyRules = z.record(z.string(), z.union([ruleLevel, ruleDetails]));

const binding = z.strictObject({
  document: z
    .string()
    .refine(isDocumentFile, 'expected a file that ends in .md, .mdx, .rst, .adoc, .txt or .html')
    .describe('The document, relative to this file.'),
  sources: globs.min(1).describe('Globs of the source files that it describes.'),
});

/** The sections `checks` and `workflows`, around schemas of the rules and of the languages. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- the type is the schema itself
export function checkSections(
  rules: z.ZodType<RuleChoices>,
  languages: z.ZodType<Record<string, boolean | undefined>>,
) {
  const shared = z.strictObject({
    rules: rules.optional(),
    languages: languages.optional().describe('Set a language to false to leave its files out of the checks.'),
    types: z.boolean().optional().describe("Also ask the project's compiler, as --types does."),
    exclude: globs.optional().describe('Globs of more files and folders to leave out of the checks.'),
  });
  const base = z.string().min(1).optional().describe('The branch to compare with. By default, the main one.');
  const documents = z
    .array(binding)
    .optional()
    .describe('Binds documents to the sources that they describe.');
  return {
    checks: shared.extend({ documents }).optional().describe('Finding what a change makes worse.'),
    workflows: z
      .strictObject({
        'post-edit': shared.optional().describe('The worktree against HEAD.'),
        'pre-commit': shared.optional().describe('The index against HEAD.'),
        ci: shared.extend({ base }).optional().describe('A commit against its merge base.'),
      })
      .optional()
      .describe('Overrides the section "checks" for "ts-oracle run".'),
  };
}

const formalSchema = z.strictObject({
  name: z.string().min(1).describe('What follows AS in a query.'),
  domain: z.enum(['types', 'checks', 'graph', 'gaps', 'health']),
  version: z.int().min(1),
  fields: z.array(z.string().min(1)).min(1).describe("Those of the domain's fields that an answer has."),
});

export type FormalSchema = z.infer<typeof formalSchema>;

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal(1, 'expected 1, as any other format is of a later release of TS Oracle')
    .optional()
    .describe('The format of this file. By default, 1.'),
  exclude: globs.default([]).describe('Globs of files and folders to leave out, relative to this file.'),
  gaps: z
    .strictObject({
      include: globs
        .optional()
        .describe('Globs of the source files to mutate when no path is given. By default, all of them.'),
      tests: globs
        .min(1)
        .optional()
        .describe('Globs of the only test files that count. By default, all that the runner finds.'),
      runner: z
        .enum(['angular', 'vitest', 'jest', 'mocha', 'node:test', 'jasmine', 'ava', 'bun', 'react-scripts'])
        .optional()
        .describe('By default, the one that the test script calls.'),
      command: z
        .string()
        .trim()
        .min(1)
        .optional()
        .describe('A shell command that runs the tests in Node, for any other runner. It is slow.'),
      workers: z
        .int()
        .min(1)
        .max(64)
        .optional()
        .describe('How many test processes run at once. By default, one for each core, up to 8.'),
      mutants: z
        .array(authoredMutant)
        .optional()
        .describe('Your own mutants, for faults that no operator makes.'),
      accepted: z
        .array(acceptedGap)
        .optional()
        .describe('Gaps that need no test, as Accept Gap and "ts-oracle accept" write them.'),
    })
    .prefault({})
    .describe('Finding the changes that no test notices.'),
  types: z
    .strictObject({
      cellsDir: z
        .string()
        .min(1)
        .optional()
        .describe('A folder, relative to this file. Each folder in it is a cell.'),
      seam: z
        .string()
        .min(1)
        .optional()
        .describe('The one file of a cell that other cells may import. By default, "index".'),
      timeoutSeconds: z
        .number()
        .positive()
        .max(3600)
        .optional()
        .describe('How long the compiler may take over one answer before it is replaced. By default, 120.'),
    })
    .optional()
    .describe('Finding where the types stop protecting.'),
  health: z
    .strictObject({
      policy: tighterPolicy.optional().describe('Makes a review ask before an action, or never take it.'),
      intervalSeconds: z
        .int()
        .min(1)
        .max(86_400)
        .optional()
        .describe('The pause between the reviews of "health start". By default, 300.'),
    })
    .optional()
    .describe('Reviewing what needs attention.'),
  ledger: z
    .strictObject({
      quotaMegabytes: z
        .number()
        .positive()
        .optional()
        .describe('Past this, the oldest unpinned answers are collected. By default, 128.'),
      retentionDays: z
        .number()
        .nonnegative()
        .optional()
        .describe('"ledger gc" collects the unpinned answers that are older. By default, 90.'),
      schemas: z
        .array(formalSchema)
        .optional()
        .describe('Schemas of your own, as "ledger formalize" writes them.'),
    })
    .optional()
    .describe('Keeping the answers to queries.'),
  ...checkSections(anyRules, z.record(z.string(), z.boolean())),
});

export type Config = z.infer<typeof configSchema>;
