import { window, workspace, type Uri, type WorkspaceFolder } from 'vscode';
import { notify } from './notify';

/** Tells the user if no folder is open. */
export function allFolders(): readonly WorkspaceFolder[] {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) notify('info', "No folder is open. Open your project's folder.");
  return folders;
}

/** The workspace folder that holds `near`, or the only one, or else the one that the user picks. */
export async function folderFor(near: Uri | undefined): Promise<WorkspaceFolder | undefined> {
  const folders = allFolders();
  const holding = near && workspace.getWorkspaceFolder(near);
  return holding ?? (folders.length > 1 ? window.showWorkspaceFolderPick() : folders[0]);
}
