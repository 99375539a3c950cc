// The type commands' actions. They are a separate bundle, loaded when one of them runs.
import { typeOps, type ValidateResult } from '../../workspace';
import { locate, readInput } from '../locate';
import { EXIT, inProject, type CommonOptions } from '../output/outcome';
import { printJson } from '../output/terminal';
import { withWorkspace } from '../with-workspace';

export { serve } from './serve';

export type TypeCommand = 'validate' | 'scope' | 'complete' | 'type';

export interface TypeOptions extends CommonOptions {
  position?: { line: number; character: number };
  contentFrom?: string;
  prefix?: string;
  max?: number;
}

/** Prints what the line protocol would answer with. */
export function askOnce(command: TypeCommand, given: string, options: TypeOptions): Promise<void> {
  return inProject({ ...options, json: true }, async (root) => {
    const { position, prefix, max, contentFrom } = options;
    const content = contentFrom === undefined ? undefined : (await readInput(contentFrom)).text;
    return withWorkspace(root, async (workspace) => {
      const params = Object.entries({ file: locate(root, given), content, position, prefix, max });
      const result = await { ...typeOps }[command](
        workspace.types,
        Object.fromEntries(params.filter(([, value]) => value !== undefined)),
      );
      printJson(result);
      return 'conform_findings' in result && blocks(result) ? EXIT.findings : EXIT.done;
    });
  });
}

function blocks({ diagnostics, conform_findings: findings, unchecked }: ValidateResult): boolean {
  return (
    unchecked !== undefined ||
    diagnostics.some(({ category }) => category === 'error') ||
    findings.some(({ baselined, severity }) => !baselined && severity !== 'hint')
  );
}
