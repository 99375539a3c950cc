import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { explain, Refusal } from '../refusal';
import { recordFailure, recordSuccess } from '../storage';
import { LiveRuns, Workspace } from '../workspace';
import { contentOf } from './answer';
import { Progress } from './progress';
import type { Call, Tool } from './tool';

/** Runs tools in one shared workspace. The first call opens it, so a wrong folder gives an error answer instead of a crash. */
export class ToolRunner {
  private opened?: Pick<Call, 'workspace' | 'runs'>;
  private readonly closing = new AbortController();

  constructor(
    private readonly findRoot: () => string,
    private readonly allowsNative: boolean,
  ) {}

  async call(tool: Tool, input: Record<string, unknown>, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const signal = AbortSignal.any([mcpReq.signal, this.closing.signal]);
    const progress = new Progress(mcpReq, tool.title);
    try {
      const opened = (this.opened ??= this.open());
      const lines = await tool.run(input, {
        ...opened,
        allowsNative: this.allowsNative,
        signal,
        report: (text) => progress.report(text),
      });
      await recordSuccess(opened.workspace.root, 'mcp');
      return { content: contentOf(lines) };
    } catch (error) {
      signal.throwIfAborted();
      // Only internal errors are logged: an agent's bad request should not affect the health review.
      const root = error instanceof Refusal ? undefined : this.opened?.workspace.root;
      const { cause, fix } = explain(error, root && (await recordFailure(root, 'mcp', error)));
      return { isError: true, content: contentOf([cause, fix]) };
    } finally {
      progress.end();
    }
  }

  /** Resolves when the current run has stored its verdicts and its processes have ended. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.opened?.runs.turnOff();
    this.opened?.workspace.dispose();
  }

  private open(): Pick<Call, 'workspace' | 'runs'> {
    const root = this.findRoot();
    // No file changes are reported to it, so the tests run only when a tool asks.
    const runs = new LiveRuns(root, {
      judge: async () => undefined,
      onError: (error) => void recordFailure(root, 'mcp', error),
    });
    runs.turnOn();
    return { workspace: new Workspace(root), runs };
  }
}
