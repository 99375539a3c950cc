import {
  StatusBarAlignment,
  Uri,
  window,
  workspace,
  type Disposable,
  type Event,
  type StatusBarItem,
} from 'vscode';
import type { CompilerUpdate, CompilerStatus } from '../../../shared/protocol';
import { Command } from '../commands';
import { asPlainText } from '../plain-text';

type Look = Pick<StatusBarItem, 'text' | 'tooltip' | 'command'>;

/** Names the compiler and the config that answer for the current file, or says why none does. */
export class CompilerItem implements Disposable {
  private readonly item = window.createStatusBarItem('compiler', StatusBarAlignment.Left);
  private readonly statuses = new Map<string, CompilerStatus>();
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(onStatus: Event<CompilerUpdate>) {
    this.item.name = 'TS Oracle Compiler';
    this.subscriptions = [
      this.item,
      onStatus(({ uri, compiler }) => {
        this.statuses.set(Uri.parse(uri).toString(), compiler);
        this.render();
      }),
      workspace.onDidCloseTextDocument(({ uri }) => {
        this.statuses.delete(uri.toString());
        // A change of language closes the document too, and leaves its editor open.
        this.render();
      }),
      window.onDidChangeActiveTextEditor(() => this.render()),
    ];
  }

  /** Nothing while it is hidden. */
  get text(): string | undefined {
    return this.item.text || undefined;
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private render(): void {
    const status = this.statuses.get(window.activeTextEditor?.document.uri.toString() ?? '');
    if (!status || status.status === 'off') Object.assign(this.item, { text: '' }).hide();
    else Object.assign(this.item, lookOf(status)).show();
  }
}

function lookOf(compiler: Exclude<CompilerStatus, { status: 'off' }>): Look {
  if (compiler.status === 'loading') {
    return {
      text: '$(loading~spin) Types',
      tooltip: "TS Oracle is loading this file's project.",
      command: Command.showOutput,
    };
  }
  if (compiler.status === 'refused') {
    return {
      text: '$(warning) No types',
      tooltip: `${compiler.cause} ${compiler.fix}`,
      command: Command.doctor,
    };
  }
  if (compiler.status === 'crashed') {
    return {
      text: '$(error) No types',
      tooltip: `The compiler failed: ${compiler.cause}`,
      command: Command.showOutput,
    };
  }
  const { version, config } = compiler;
  const checkedBy = `TS Oracle checks this file with the project's TypeScript ${version}`;
  if (!config) {
    return {
      text: asPlainText(`TS ${version} · no config`),
      tooltip: `${checkedBy} and strict defaults.`,
      command: Command.doctor,
    };
  }
  const notes = [
    ...(config.includesFile ? [] : ['That config does not include it, and only lends its options.']),
    ...(config.isBroken ? ['That config has errors, so answers may be off.'] : []),
  ];
  return {
    text: (config.isBroken ? '$(warning) ' : '') + asPlainText(`TS ${version} · ${config.name}`),
    tooltip: [`${checkedBy} and ${config.name}.`, ...notes].join(' '),
    command: { title: 'Open Config', command: 'vscode.open', arguments: [Uri.parse(config.uri)] },
  };
}
