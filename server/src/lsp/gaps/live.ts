import path from 'node:path';
import type { Range } from 'vscode-languageserver';
import { LiveStatusNotification } from '../../../../shared/messages';
import type { LiveState } from '../../../../shared/protocol';
import type { Settings } from '../settings';
import type { GapRequest, Mutant } from '../../gaps';
import type { LiveStatus } from '../../workspace';
import { uriOf } from '../protocol/convert';
import { describeFailure, logFailure } from '../protocol/failures';
import { openDocumentAt, type Session } from '../session';

export function runOptions({ gaps, nodePath }: Settings): Omit<GapRequest, 'targets'> {
  return {
    types: gaps.types ? 'if-installed' : undefined,
    node: nodePath,
    workers: gaps.workers,
    strict: gaps.strict,
    // Otherwise the live run that follows looks for them, and the user's own ends sooner.
    witnesses: !gaps.live,
  };
}

/** Tracks what the client has on screen, and sends it the status of live runs. */
export class LiveLink {
  /** By path. Absent if the client does not report it; every open document then counts as visible. */
  private visible?: Map<string | undefined, Range[]>;
  private sending = Promise.resolve();

  constructor(private readonly session: Session) {}

  noteVisible(documents: { uri: string; ranges: Range[] }[]): void {
    this.visible = new Map();
    for (const { uri, ranges } of documents) {
      const absolute = this.session.roots.pathOf(uri);
      this.visible.set(absolute, [...(this.visible.get(absolute) ?? []), ...ranges]);
    }
  }

  isVisible(root: string, { file, location }: Mutant): boolean {
    const absolute = path.join(root, file);
    if (!this.visible) return openDocumentAt(this.session, absolute) !== undefined;
    const line = location.start.line - 1;
    return (
      this.visible.get(absolute)?.some(({ start, end }) => start.line <= line && line <= end.line) ?? false
    );
  }

  /** A failing test is ordinary while one is being written, so no message pops up. */
  sendStatus(root: string, status: LiveStatus): void {
    const { connection } = this.session;
    this.sending = this.sending.then(async () => {
      const state: LiveState = status.state;
      const detail =
        'error' in status ? describeFailure(await logFailure(connection, root, status.error)) : undefined;
      if (detail) connection.console.warn(detail);
      // The client may have gone meanwhile.
      await connection
        .sendNotification(LiveStatusNotification, { uri: uriOf(root), state, detail })
        .catch(() => undefined);
    });
  }
}
