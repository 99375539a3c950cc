import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { displayName, name, version } from '../../../package.json';
import { MOST_LINE_LENGTH, terminalText } from '../text';
import { ToolRunner } from './tool-runner';
import { TOOLS } from './tools';

const INSTRUCTIONS =
  'Shows where a TypeScript project is unguarded. Before an edit, try it with validate or check; after it, run ' +
  "check, and gaps on the code that you changed. Paths are from the project's root. Text between backticks " +
  'in an answer is quoted from the project.';

/** Serves one client, until its input ends or a signal comes. */
export async function startMcpServer(findRoot: () => string, allowsNative: boolean): Promise<void> {
  const tools = new ToolRunner(findRoot, allowsNative);
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: MOST_LINE_LENGTH,
  });
  const served = serveStdio(() => serverFor(tools), {
    transport,
    onerror: (error) => process.stderr.write(`${terminalText(error.message)}\n`),
  });
  await Promise.race([
    // The transport pauses its input when it closes, as after a message past the limit.
    ...['end', 'close', 'pause'].map((event) => once(process.stdin, event)),
    // Not `once`: the lock libraries end the process when theirs are the only listeners left.
    new Promise((resolve) =>
      ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, resolve)),
    ),
  ]);
  await tools.close();
  await served.close();
  process.stdin.destroy();
}

function serverFor(tools: ToolRunner): McpServer {
  const server = new McpServer({ name, title: displayName, version }, { instructions: INSTRUCTIONS });
  for (const tool of TOOLS) {
    const { title, description, input: inputSchema, annotations } = tool;
    server.registerTool(tool.name, { title, description, inputSchema, annotations }, (input, context) =>
      tools.call(tool, input, context),
    );
  }
  return server;
}
