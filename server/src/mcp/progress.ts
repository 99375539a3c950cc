import type { ServerContext } from '@modelcontextprotocol/server';

const LEAST_PAUSE_MS = 250;
/** A client may give up on a call that it has not heard of for a while. */
const HEARTBEAT_MS = 5000;

/** Sends progress notifications for one call, if the client asked for them. */
export class Progress {
  private sent = 0;
  private sentAt = -Infinity;
  private readonly heartbeat = setInterval(() => this.send(), HEARTBEAT_MS);

  constructor(
    private readonly request: ServerContext['mcpReq'],
    private message: string,
  ) {
    this.send();
  }

  report(message: string): void {
    this.message = message;
    if (this.sent < 2 || performance.now() - this.sentAt >= LEAST_PAUSE_MS) this.send();
  }

  end(): void {
    clearInterval(this.heartbeat);
  }

  /** MCP requires `progress` to increase. A run's counts restart in each phase, so they go in the message instead. */
  private send(): void {
    const { _meta: meta, signal, notify } = this.request;
    if (meta?.progressToken === undefined || signal.aborted) return;
    this.sentAt = performance.now();
    const params = { progressToken: meta.progressToken, progress: ++this.sent, message: this.message };
    // Sending fails only when the client has gone.
    notify({ method: 'notifications/progress', params }).catch(() => undefined);
  }
}
