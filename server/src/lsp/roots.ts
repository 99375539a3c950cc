import path from 'node:path';
import { isOutside, relativeTo, spelledAsOnDisk } from '../files';
import { Refusal } from '../refusal';
import { LiveWorkspace, type WorkspaceListener } from '../workspace';
import { pathOf } from './protocol/convert';

const OPEN_IT = "Open the project's folder in the editor.";

export interface Located {
  workspace: LiveWorkspace;
  /** Root-relative; empty for the root itself. */
  file: string;
}

/** The editor's workspace folders. One may lie inside another. */
export class Roots {
  private readonly workspaces = new Map<string, LiveWorkspace>();

  constructor(private readonly listenerFor: (root: string) => WorkspaceListener) {}

  get all(): LiveWorkspace[] {
    return [...this.workspaces.values()];
  }

  add(uri: string): void {
    const root = rootOf(uri);
    if (root === undefined || this.workspaces.has(root)) return;
    this.workspaces.set(root, new LiveWorkspace(root, this.listenerFor(root)));
  }

  async remove(uri: string): Promise<void> {
    const workspace = this.all.find(({ root }) => root === rootOf(uri));
    if (!workspace) return;
    this.workspaces.delete(workspace.root);
    this.listenerFor(workspace.root).onResultsChanged();
    await workspace.close();
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((workspace) => workspace.close()));
  }

  /** The roots that hold a path, innermost first. A run on the path belongs to the first. */
  holding(absolute: string | undefined): Located[] {
    if (absolute === undefined) return [];
    const onDisk = spelledAsOnDisk(absolute);
    return this.all
      .map((workspace) => ({ workspace, file: relativeTo(spelledAsOnDisk(workspace.root), onDisk) }))
      .filter(({ file }) => !isOutside(file))
      .toSorted((a, b) => a.file.length - b.file.length);
  }

  /** One path for a file in whatever case a URI has it: its root as the editor spells it, and the rest as on disk. */
  pathOf(uri: string): string | undefined {
    const [located] = this.holding(pathOf(uri));
    return located ? path.join(located.workspace.root, located.file) : pathOf(uri);
  }

  /** The innermost root that holds the URI. Refuses if there is none. */
  locate(uri: string): Located {
    const [located] = this.holding(pathOf(uri));
    if (located) return located;
    throw new Refusal(`${pathOf(uri) ?? uri} is not in a workspace folder.`, OPEN_IT);
  }

  /** For a command on a whole root. An editor's list of commands passes no URI, which means the first root. */
  named(uri: unknown): LiveWorkspace {
    if (typeof uri === 'string') return this.locate(uri).workspace;
    if (uri !== undefined && uri !== null)
      throw new Refusal(`${JSON.stringify(uri)} is not a URI.`, "Pass the URI of the project's folder.");
    const [first] = this.all;
    if (first) return first;
    throw new Refusal('No folder is open.', OPEN_IT);
  }

  /** The root whose results a file shows. A run on an outer root also judges the files of an inner one. */
  async showing(absolute: string | undefined): Promise<Located | undefined> {
    const holding = this.holding(absolute);
    for (const located of holding) {
      if (await located.workspace.results.hasResults(located.file)) return located;
    }
    return holding[0];
  }
}

function rootOf(uri: string): string | undefined {
  const folder = pathOf(uri);
  return folder && path.resolve(folder);
}
