// The parts of vitest's browser mode and of Playwright that are used, in vitest 3.2, 4 and 5. Most of vitest's are private.
import type { Server } from 'node:http';
import type { SourceLocation } from '../../../../probe/core/protocol';

export interface BrowserConfig {
  enabled?: boolean;
  name?: string;
  /** Before vitest 4, the name alone. */
  provider?: string | { name?: string; options?: { persistentContext?: unknown } };
  isolate?: boolean;
  fileParallelism?: boolean;
  headless?: boolean;
  ui?: boolean;
  screenshotFailures?: boolean;
  trace?: { mode: string };
  traceView?: { enabled: boolean; mode: string };
  expect?: { toMatchScreenshot?: { resolveDiffPath?: unknown } };
}

export interface BrowserSessions {
  sessionIds?: Set<string>;
  createSession(id: string, project: object, pool: { reject(error: unknown): void }): Promise<void>;
}

export interface BrowserServer {
  vite: {
    config: { root: string; publicDir: string; server: { fs: { allow: string[] } } };
    httpServer: Server;
    resolvedUrls: { local: string[]; network: string[] };
    moduleGraph: {
      getModulesByFile(file: string): Set<{ transformResult: { code: string } | null }> | undefined;
    };
    environments?: Record<string, { pluginContainer: object }>;
    pluginContainer: object;
  };
  provider: Provider;
  state: {
    orchestrators: Map<string, Orchestrator>;
    /** By the id of their connection. */
    testers: Map<string, { $functions?: Record<string, unknown> }>;
  };
  parseStacktrace(stack: string): SourceLocation[];
}

export interface Orchestrator {
  createTesters(options: object): Promise<void>;
  cleanupTesters(): Promise<void>;
}

export interface Provider {
  browser: { isConnected(): boolean } | null;
  pages: Map<string, Page>;
  contexts: Map<string, { close(): Promise<void> }>;
  openPage(sessionId: string, url: string, options?: { parallel: boolean }): Promise<void>;
  close(): Promise<void>;
}

export interface Page {
  addInitScript(script: { path: string }): Promise<unknown>;
  evaluate(code: string): Promise<unknown>;
  on(event: 'request', listen: (request: { url(): string; resourceType(): string }) => void): void;
  on(event: 'websocket', listen: (socket: { url(): string }) => void): void;
  on(event: 'worker' | 'crash' | 'close' | 'popup', listen: () => void): void;
  mouse: { move(x: number, y: number): Promise<void> };
  context(): {
    clearCookies(): Promise<void>;
    newCDPSession(page: Page): Promise<DevTools>;
  };
}

export interface DevTools {
  send(method: string, parameters?: object): Promise<unknown>;
}
