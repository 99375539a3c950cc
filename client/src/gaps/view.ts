import path from 'node:path';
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
  type TreeView,
} from 'vscode';
import { showControls } from '../../../shared/escape';
import {
  ServerCommand,
  type FileWithGaps,
  type FunctionWithGaps,
  type GapKind,
  type ListedGap,
  type UnknownCounts,
} from '../../../shared/protocol';
import { toRange } from '../convert';
import type { Server } from '../lsp/server';

/** Each open file costs a request whenever a result changes. */
const OPEN_FILES = 5;

const ICONS: Record<GapKind, string> = {
  survivor: 'bug',
  unreached: 'circle-slash',
  'weak-kill': 'shield',
  unapplied: 'debug-disconnect',
};

/** Files, their functions, and the gaps in those, in the server's order. */
export class GapsView implements TreeDataProvider<TreeItem>, Disposable {
  private readonly changes = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: TreeView<TreeItem>;
  private readonly subscriptions: Disposable;

  constructor(private readonly server: Server) {
    this.view = window.createTreeView('ts-oracle.gaps', { treeDataProvider: this });
    this.subscriptions = Disposable.from(
      this.changes,
      server.onGapsChanged(() => this.changes.fire(undefined)),
      this.view,
    );
  }

  getTreeItem(item: TreeItem): TreeItem {
    return item;
  }

  async getChildren(parent?: TreeItem): Promise<TreeItem[]> {
    if (parent instanceof FunctionItem) return parent.gaps;
    const connection = this.server.running;
    if (!connection) {
      this.view.message = undefined;
      return [];
    }
    if (parent instanceof FileItem) {
      const functions = await connection.functionsWithGaps(parent.uri);
      return functions.map((gaps) => new FunctionItem(parent.uri, gaps));
    }
    const [files, unknown] = await Promise.all([connection.filesWithGaps(), connection.unknownCounts()]);
    this.view.message = describeUnknown(unknown);
    return files.map((file, rank) => new FileItem(file, rank < OPEN_FILES));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

class FileItem extends TreeItem {
  readonly uri: string;

  constructor({ uri, gaps }: FileWithGaps, isOpen: boolean) {
    super(Uri.parse(uri), isOpen ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed);
    const folder = path.dirname(workspace.asRelativePath(Uri.parse(uri)));
    this.id = this.uri = uri;
    this.iconPath = ThemeIcon.File;
    this.description = [...(folder === '.' ? [] : [showControls(folder)]), count(gaps, 'gap')].join(' · ');
  }
}

class FunctionItem extends TreeItem {
  readonly gaps: GapItem[];

  constructor(uri: string, { name, gaps }: FunctionWithGaps) {
    super(showControls(name) || 'outside the functions', TreeItemCollapsibleState.Expanded);
    this.gaps = gaps.map((gap) => new GapItem(uri, gap));
    this.id = `${uri}#${name}`;
    this.iconPath = new ThemeIcon(name ? 'symbol-function' : 'symbol-module');
    this.description = count(gaps.length, 'gap');
  }
}

export class GapItem extends TreeItem {
  /** For the server's commands on a gap, which the buttons of this item run. */
  readonly commandArguments: [uri: string, ids: string[]];

  constructor(uri: string, { id, kind, class: name, label, step, directive, range, stale }: ListedGap) {
    super(showControls(`${name}: ${label}`));
    this.commandArguments = [uri, [id]];
    this.id = `${uri}?${id}`;
    this.contextValue = kind === 'unapplied' ? 'gap' : 'gap with diff';
    this.iconPath = stale
      ? new ThemeIcon('history', new ThemeColor('disabledForeground'))
      : new ThemeIcon(ICONS[kind]);
    this.description = showControls(stale ? `stale · ${step}` : step);
    this.tooltip = showControls(stale ? `Stale (${stale}): ${directive}` : directive);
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

/** Without it, a short or empty list would read as a verdict on all the code. */
function describeUnknown({ pending, leftOut }: UnknownCounts): string | undefined {
  const parts = [
    ...(pending > 0 ? [`${count(pending, 'mutant')} pending`] : []),
    ...(leftOut > 0 ? [`${count(leftOut, 'file')} left out`] : []),
  ];
  return parts.length > 0 ? `Unknown: ${parts.join(' and ')}. The gap report has the reasons.` : undefined;
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
