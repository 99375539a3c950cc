import { commands, Uri, type ExtensionContext } from 'vscode';
import { ServerCommand, type FailingTest } from '../../shared/protocol';
import { checkChanges } from './check-changes';
import { Asker } from './ask';
import { Command } from './commands';
import { createCompilerItem } from './types/compiler-item';
import { GapCloser } from './gaps/closer';
import { GapFinder } from './gaps/finder';
import { GapViewer } from './gaps/viewer';
import { GapsView } from './gaps/view';
import { registerHealth } from './health';
import { LiveSwitch } from './gaps/live-switch';
import { offerMcpServers } from './mcp-servers';
import { ReadOnlyDocuments } from './read-only-documents';
import { showDetails, showDoctorReport, showGapReport } from './reports';
import { Server } from './lsp/server';
import { runServerCommand } from './lsp/commands';
import { reportWhatIsOnScreen } from './lsp/on-screen';
import { startWhenNeeded } from './lsp/start-up';
import { showMenu, StatusBar } from './status-bar';

let running: Server | undefined;

/** For the editor tests, which have no other way to read this state. */
export interface ExtensionApi {
  compilerItemText: () => string | undefined;
  liveText: () => string | undefined;
  verdictTexts: () => string[];
  gapsView: GapsView;
}

export function activate(context: ExtensionContext): ExtensionApi {
  const server: Server = new Server(context, (...call) =>
    runServerCommand({ server, finder, viewer, closer, asker }, ...call),
  );
  const { subscriptions } = context;
  const statusBar = new StatusBar(subscriptions);
  const compilerItem = createCompilerItem(server.onCompilerStatus, subscriptions);
  const documents = new ReadOnlyDocuments(subscriptions);
  const finder: GapFinder = new GapFinder(server, statusBar);
  const viewer: GapViewer = new GapViewer(server, documents);
  const closer: GapCloser = new GapCloser(server, documents, statusBar);
  const asker: Asker = new Asker(server, documents);
  const gapsView = new GapsView(server);
  const liveSwitch = new LiveSwitch(server);
  const verdictTexts = registerHealth(context, server, statusBar);

  subscriptions.push(
    gapsView,
    liveSwitch,
    reportWhatIsOnScreen(server),
    startWhenNeeded(server),
    ...offerMcpServers(context),
    commands.registerCommand(Command.findGapsInFunction, () => finder.inFunction()),
    commands.registerCommand(Command.findGapsInFile, (uri?: Uri) => finder.inFile(uri)),
    commands.registerCommand(Command.findGapsInFolder, (uri: Uri) => finder.inFolder(uri)),
    commands.registerCommand(Command.findGapsInChanges, () =>
      finder.inWorkspace(ServerCommand.findGapsSince),
    ),
    commands.registerCommand(Command.findGapsInWorkspace, () => finder.inWorkspace()),
    commands.registerCommand(Command.closeGapsInFile, (uri?: Uri) => closer.closeGapsInFile(uri)),
    // A menu passes the editor's URI, and a notification its proposal.
    commands.registerCommand(Command.addTests, (own?: unknown) =>
      closer.add(Array.isArray(own) ? own : undefined),
    ),
    commands.registerCommand(Command.discardTests, (own?: unknown) =>
      closer.discard(Array.isArray(own) ? own : undefined),
    ),
    commands.registerCommand(Command.showGapReport, (near?: unknown) =>
      showGapReport(server, near instanceof Uri ? near : undefined),
    ),
    commands.registerCommand(Command.checkChanges, () => checkChanges(server)),
    commands.registerCommand(Command.showTests, (uri?: Uri) => viewer.showTests(uri)),
    commands.registerCommand(Command.toggleLive, () => liveSwitch.toggle()),
    commands.registerCommand(Command.ask, () => asker.prompt()),
    commands.registerCommand(Command.doctor, () => showDoctorReport(server, documents)),
    commands.registerCommand(Command.restart, () => server.restart()),
    commands.registerCommand(Command.showOutput, () => server.output.show(true)),
    commands.registerCommand(Command.showDetails, (text: string, test?: FailingTest) =>
      showDetails(documents, text, test),
    ),
    commands.registerCommand(Command.showMenu, showMenu),
  );
  running = server;
  return {
    compilerItemText: () => compilerItem.text || undefined,
    liveText: () => liveSwitch.text,
    verdictTexts,
    gapsView,
  };
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
