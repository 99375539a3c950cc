import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { explain, Refusal } from '../refusal';
import { recordFailure, recordSuccess } from '../storage';
import { LiveRuns, Workspace } from '../workspace';
import { contentOf } from './answer';
import { Progress } from './progress';
import type { Call, Tool } from './tool';

/** The one warm workspace that all calls share. It opens at the first, so a wrong folder is an answer and not a crash. */
export class Session {
  private opened?: Pick<Call, 'workspace' | 'runs'>;
  private readonly closing = new AbortController();

  constructor(private readonly findRoot: () => string) {}

  async call(tool: Tool, input: Record<string, unknown>, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const signal = AbortSignal.any([mcpReq.signal, this.closing.signal]);
    const progress = new Progress(mcpReq, tool.title);
    try {
      const opened = (this.opened ??= this.open());
      const lines = await tool.run(input, { ...opened, signal, report: (text) => progress.report(text) });
      await recordSuccess(opened.workspace.root, 'mcp');
      return { content: contentOf(lines) };
    } catch (error) {
      signal.throwIfAborted();
      // An agent's slip is no news for the health review.
      const root = error instanceof Refusal ? undefined : this.opened?.workspace.root;
      const { cause, fix } = explain(error, root && (await recordFailure(root, 'mcp', error)));
      return { isError: true, content: contentOf([cause, fix]) };
    } finally {
      progress.end();
    }
  }

  /** Resolves when a run in hand has stored what it judged, and its processes are gone. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.opened?.runs.turnOff();
    this.opened?.workspace.dispose();
  }

  private open(): Pick<Call, 'workspace' | 'runs'> {
    const root = this.findRoot();
    // Nothing tells it of changes, so the tests run only when a call asks.
    const runs = new LiveRuns(root, {
      judge: async () => undefined,
      onError: (error) => void recordFailure(root, 'mcp', error),
    });
    runs.turnOn();
    return { workspace: new Workspace(root), runs };
  }
}
