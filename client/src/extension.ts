import { commands, type ExtensionContext, type Uri } from 'vscode';
import { ServerCommand } from '../../shared/protocol';
import { Command } from './commands';
import { CompilerItem } from './compiler-item';
import { GapFinder } from './find-gaps';
import { GapViewer } from './gap-viewer';
import { ReadOnlyDocuments } from './read-only-documents';
import { showDoctorReport, showGapReport } from './reports';
import { Server } from './server';
import { showMenu, StatusBar } from './status-bar';

let running: Server | undefined;

/** What VS Code gives no other way to read back. */
export interface ExtensionApi {
  compilerItemText: () => string | undefined;
}

export async function activate(context: ExtensionContext): Promise<ExtensionApi> {
  const server = new Server(context, (command, commandArguments, next) => {
    if (command === ServerCommand.findGaps) return finder.at(commandArguments);
    if (command === ServerCommand.showGap) return viewer.show(commandArguments[0], commandArguments[1]);
    // A menu passes the editor's URI, which is of no use to the server.
    return next(command, []);
  });
  const statusBar = new StatusBar();
  const compilerItem = new CompilerItem(server.onCompilerStatus);
  const documents = new ReadOnlyDocuments();
  const finder: GapFinder = new GapFinder(server, statusBar);
  const viewer: GapViewer = new GapViewer(server, documents);

  context.subscriptions.push(
    server,
    statusBar,
    documents,
    compilerItem,
    commands.registerCommand(Command.findGapsInFunction, () => finder.inFunction()),
    commands.registerCommand(Command.findGapsInFile, (uri?: Uri) => finder.inFile(uri)),
    commands.registerCommand(Command.findGapsInFolder, (uri: Uri) => finder.inFolder(uri)),
    commands.registerCommand(Command.findGapsInWorkspace, () => finder.inWorkspace()),
    commands.registerCommand(Command.showGapReport, (uri?: Uri) => showGapReport(server, uri)),
    commands.registerCommand(Command.showTests, (uri?: Uri) => viewer.showTests(uri)),
    commands.registerCommand(Command.doctor, () => showDoctorReport(server, documents)),
    commands.registerCommand(Command.restart, () => server.restart()),
    commands.registerCommand(Command.showOutput, () => server.output.show(true)),
    commands.registerCommand(Command.showMenu, showMenu),
  );
  running = server;
  await server.start();
  return { compilerItemText: () => compilerItem.text };
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
