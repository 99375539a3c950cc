import { reportPaths } from '../gaps';
import { inline } from '../text';
import { doctorPage } from '../workspace';
import { pathOf, uriOf } from './protocol/convert';
import { describeFailure, logFailure } from './protocol/failures';
import type { Session } from './session';

/** The report is rendered again first, so that it lists the same gaps as the Gaps view after an edit too. */
export async function gapReportUri({ connection, roots }: Session, uri: string): Promise<string | null> {
  for (const { workspace } of roots.holding(pathOf(uri))) {
    const { root, store } = workspace;
    await store.refresh();
    if (!store.results) continue;
    await store.renderAgain().catch((error: unknown) => logFailure(connection, root, error));
    return uriOf(reportPaths(root).summary);
  }
  return null;
}

export async function doctorReport({ connection, roots, settings }: Session): Promise<string> {
  const reports = roots.all.map(({ root }) =>
    doctorPage(root, settings.nodePath).catch(async (error: unknown) =>
      inline(`${root}: ${describeFailure(await logFailure(connection, root, error))}`),
    ),
  );
  return (await Promise.all(reports)).join('\n\n') || "No folder is open. Open your project's folder.";
}
