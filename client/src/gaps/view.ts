import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
  type TreeDataProvider,
} from 'vscode';
import { showControls } from '../../../shared/escape';
import { ServerCommand, type FunctionWithGaps, type GapKind, type ListedGap } from '../../../shared/protocol';
import { toRange } from '../convert';
import type { Server } from '../lsp/server';

/** Each expanded file costs a request whenever a result changes. */
const EXPANDED_FILES = 5;

const ICONS: Record<GapKind, string> = {
  survivor: 'bug',
  unreached: 'circle-slash',
  'weak-kill': 'shield',
  unapplied: 'debug-disconnect',
};

/**
 * Files, their functions, and the gaps in those, in the server's order. While VS Code refreshes a row, a click on a
 * button below that row reaches its command with no argument. So only the rows that have changed are refreshed.
 */
export class GapsView implements TreeDataProvider<Row>, Disposable {
  private readonly changes = new EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = window.createTreeView('ts-oracle.gaps', { treeDataProvider: this });
  private readonly root = new Row('', undefined, () => this.files());
  private readonly subscriptions: Disposable;
  private updating = Promise.resolve();
  private isUpdateQueued = false;

  constructor(private readonly server: Server) {
    this.subscriptions = Disposable.from(
      this.changes,
      server.onGapsChanged(() => this.queueUpdate()),
      this.view,
    );
  }

  getTreeItem(row: Row): TreeItem {
    return row;
  }

  async getChildren(parent = this.root): Promise<Row[]> {
    parent.children ??= parent.fetchChildren();
    return parent.children;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async files(): Promise<Row[]> {
    const connection = this.server.running;
    const list = await connection?.gapList();
    this.view.message = [list?.unknown, list?.foldedAway].filter(Boolean).join(' ') || undefined;
    if (!connection || !list) return [];
    return list.files.map(({ uri, gaps }, rank) => {
      const functions = async (): Promise<Row[]> =>
        (await connection.functionsWithGaps(uri)).map((one) => functionRow(uri, one));
      return fileRow(uri, gaps, rank < EXPANDED_FILES, functions);
    });
  }

  private queueUpdate(): void {
    if (this.isUpdateQueued) return;
    this.isUpdateQueued = true;
    this.updating = this.updating.then(async () => {
      this.isUpdateQueued = false;
      // A hidden view costs no request, and a request fails when the server stops. All rows are then made again.
      const changed = this.view.visible ? await this.root.update().catch(() => undefined) : undefined;
      if (!changed) this.root.children = undefined;
      this.changes.fire(changed?.includes(this.root) ? undefined : changed);
    });
  }
}

class Row extends TreeItem {
  /** Absent until VS Code has asked for them. */
  children?: Promise<Row[]>;

  /** `content` is all that the row shows. */
  constructor(
    label: string,
    readonly content: unknown,
    readonly fetchChildren: () => Promise<Row[]> = async () => [],
  ) {
    super(label);
  }

  /** Fetches all below this row again, and returns the rows that must be refreshed. */
  async update(): Promise<Row[]> {
    if (!this.children) return [];
    const [before, now] = await Promise.all([this.children, this.fetchChildren()]);
    const byId = new Map(before.map((row) => [row.id, row]));
    const changed: Row[] = [];
    const rows = now.map((row) => {
      const same = byId.get(row.id);
      if (!same) return row;
      if (!isDeepStrictEqual(same.content, row.content)) changed.push(same);
      // VS Code knows a row by its identity.
      return Object.assign(same, row, { children: same.children });
    });
    if (rows.length !== before.length || rows.some((row, at) => row !== before[at])) changed.push(this);
    this.children = Promise.resolve(rows);
    return [...changed, ...(await Promise.all(rows.map((row) => row.update()))).flat()];
  }
}

function fileRow(uri: string, gaps: number, isExpanded: boolean, functions: () => Promise<Row[]>): Row {
  const resourceUri = Uri.parse(uri);
  const folder = path.dirname(workspace.asRelativePath(resourceUri));
  return Object.assign(new Row(showControls(path.posix.basename(resourceUri.path)), gaps, functions), {
    id: uri,
    resourceUri,
    collapsibleState: isExpanded ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed,
    iconPath: ThemeIcon.File,
    description: [...(folder === '.' ? [] : [showControls(folder)]), countGaps(gaps)].join(' · '),
  });
}

function functionRow(uri: string, { name, gaps }: FunctionWithGaps): Row {
  const rows = async (): Promise<Row[]> => gaps.map((gap) => new GapRow(uri, gap));
  return Object.assign(new Row(showControls(name) || 'outside the functions', gaps.length, rows), {
    id: `${uri}#${name}`,
    collapsibleState: TreeItemCollapsibleState.Expanded,
    iconPath: new ThemeIcon(name ? 'symbol-function' : 'symbol-module'),
    description: countGaps(gaps.length),
  });
}

export class GapRow extends Row {
  /** For the server's commands on a gap, which the buttons of this row run. */
  readonly commandArguments: [uri: string, ids: string[]];

  constructor(uri: string, gap: ListedGap) {
    const { id, kind, class: name, label, step, directive, range, stale } = gap;
    const doubt = gap.isProvisional ? 'Provisional' : 'Stale';
    super(showControls(`${name}: ${label}`), gap);
    this.commandArguments = [uri, [id]];
    this.id = `${uri}?${id}`;
    this.contextValue = kind === 'unapplied' ? 'gap' : 'gap with diff';
    this.iconPath = stale
      ? new ThemeIcon('history', new ThemeColor('disabledForeground'))
      : new ThemeIcon(ICONS[kind]);
    this.description = showControls(stale ? `${doubt.toLowerCase()} · ${step}` : step);
    this.tooltip = showControls(stale ? `${doubt} (${stale}): ${directive}` : directive);
    this.command =
      kind === 'unapplied'
        ? { title: 'Open', command: ServerCommand.openOwner, arguments: this.commandArguments }
        : {
            title: 'Open',
            command: 'vscode.open',
            arguments: [Uri.parse(uri), { selection: toRange(range) }],
          };
  }
}

function countGaps(count: number): string {
  return count === 1 ? '1 gap' : `${count} gaps`;
}
