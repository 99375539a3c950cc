import path from 'node:path';
import type { Cells, CheckRequest } from '../../checks';
import { findUp, installStamp, isOutside, relativeTo } from '../../files';
import type { Edits } from '../../git';

/** The check of one text, with its inherited findings, as the editor and `validate` ask for it. */
export function checkRequestFor(
  root: string,
  { file, text }: { file: string; text: string },
  { unsaved, cells, tsconfig }: { unsaved: Edits; cells?: Cells; tsconfig?: string },
): CheckRequest {
  const folder = path.dirname(path.resolve(root, file));
  const nearest = findUp(folder, '.git') ?? root;
  return {
    view: { kind: 'worktree', unsaved, mayLackGit: true },
    subject: { file, text, repository: isOutside(relativeTo(root, nearest)) ? undefined : nearest },
    all: true,
    createsNoStateFolder: true,
    cells,
    typesStamp: JSON.stringify([tsconfig, installStamp(folder)]),
  };
}
