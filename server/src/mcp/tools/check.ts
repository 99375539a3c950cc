import * as z from 'zod';
import { briefOf, explainSettings, loadCheckConfig } from '../../checks';
import { findUp } from '../../files';
import type { CheckView } from '../../git';
import { Refusal } from '../../refusal';
import { defineTool, READ_ONLY } from '../tool';
import { inRoot, pathText } from './paths';

const input = z.strictObject({
  edits: z
    .record(pathText, z.string().nullable())
    .optional()
    .describe(
      'Proposed edits: from each path to its whole new text, or to null to delete it. Nothing is written.',
    ),
  paths: z.array(pathText).min(1).optional().describe('Report only on these files and folders.'),
  base: z.string().min(1).optional().describe('The git revision to compare with. By default, HEAD.'),
  staged: z.boolean().optional().describe('Check the index instead of the saved files.'),
  types: z.boolean().optional().describe('Also find compiler errors, in every file. It is slower.'),
  native: z
    .boolean()
    .optional()
    .describe("Also ask cargo, go vet, and Pyright or mypy. They can run the project's code."),
  all: z.boolean().optional().describe('List inherited findings too.'),
});

export const check = defineTool({
  name: 'check',
  title: 'Check a change',
  description:
    'What a change made worse in TypeScript, JavaScript, Python, Go, Rust or protobuf: unsafe types, import cycles, duplicates, functions past a limit. It compares the saved files with HEAD, or proposed edits with the saved files.',
  input,
  annotations: READ_ONLY,
  async run({ paths, types, native, all, ...sides }, { workspace: { root, checks }, allowsNative, signal }) {
    // Clients run a read-only tool without asking, and an edit may be a build script.
    if (native && !allowsNative)
      throw new Refusal(
        "Those checkers can run the project's code, and the user has not allowed that.",
        'Leave out native, or ask the user to start this server as "ts-oracle mcp --native".',
      );
    const view = viewOf(root, sides, all);
    const wanted = paths?.map((given) => inRoot(root, given));
    const lines = briefOf(await checks.run({ view, paths: wanted, types, native, all, signal }));
    const isTyped = types ?? explainSettings(await loadCheckConfig(root)).types.value;
    const mayHaveCompiler = findUp(root, 'package.json') !== undefined;
    return isTyped || !mayHaveCompiler
      ? lines
      : [...lines, 'The compiler was not asked. For its errors, pass types.'];
  },
});

function viewOf(root: string, { edits, base, staged }: z.infer<typeof input>, all?: boolean): CheckView {
  if (!edits) return staged ? { kind: 'staged', base } : { kind: 'worktree', base, mayLackGit: all };
  if (staged || base !== undefined)
    throw new Refusal('Edits are always compared with the saved files.', 'Leave out base and staged.');
  const texts = Object.entries(edits).map(([given, text]) => [inRoot(root, given), text] as const);
  return { kind: 'hypothetical', edits: new Map(texts) };
}
