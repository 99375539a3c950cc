import { existsSync } from 'node:fs';
import { reportPaths } from '../gaps';
import { examine, formatExamination } from '../workspace';
import { pathOf, uriOf } from './protocol/convert';
import { describeFailure, logFailure } from './protocol/failures';
import type { Session } from './session';

export function gapReportUri({ roots }: Session, uri: string): string | null {
  const summaries = roots.holding(pathOf(uri)).map(({ workspace }) => reportPaths(workspace.root).summary);
  const summary = summaries.find((file) => existsSync(file));
  return summary === undefined ? null : uriOf(summary);
}

export async function doctorReport({ connection, roots, settings }: Session): Promise<string> {
  const reports = roots.all.map(({ root }) =>
    examine(root, settings.nodePath).then(
      formatExamination,
      async (error: unknown) => `${root}\n${describeFailure(await logFailure(connection, root, error))}`,
    ),
  );
  return (await Promise.all(reports)).join('\n\n') || "No folder is open. Open your project's folder.";
}
