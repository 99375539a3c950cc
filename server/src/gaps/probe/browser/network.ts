// Keeps a mutant in a page from sending to a server that the unmutated tests do not use.
import { intercept } from '../core/intercept';

declare const document: EventTarget & {
  head: { append(element: object): void };
  createElement(name: 'meta'): { httpEquiv: string; content: string; remove(): void };
};
declare const location: { host: string };

export class Network {
  readonly refused: string[] = [];
  /** How often code was stopped while it was sealed. */
  refusals = 0;
  private isSealed = false;

  /** Has the browser enforce it, so that it holds for requests, sockets, beacons and forms alike. */
  allowOnly(addresses: string[]): void {
    const hosts = [location.host, ...addresses].flatMap((address) =>
      address.startsWith('localhost:') ? [address, address.replace('localhost', '127.0.0.1')] : address,
    );
    // A policy for `http` or `ws` allows its secure form too.
    const sources = ['data: blob:', ...hosts.map((host) => `http://${host} ws://${host}`)].join(' ');
    const content = `connect-src ${sources}; form-action ${sources}`;
    document.addEventListener(
      'securitypolicyviolation',
      (event) => {
        if (String(Reflect.get(event, 'originalPolicy')).startsWith('connect-src data: blob:'))
          this.refused.push(String(Reflect.get(event, 'blockedURI')));
      },
      true,
    );
    const policy = Object.assign(document.createElement('meta'), {
      httpEquiv: 'Content-Security-Policy',
      content,
    });
    document.head.append(policy);
    // The policy stays, and the tests find the page as it was.
    policy.remove();
  }

  /** For the search, which tries arguments that no test has used, and so may not even reach the tests' own servers. */
  makeSealable(): void {
    const prototypeOf = (name: string): object => Object(Reflect.get(globalThis, name)?.prototype);
    const senders: [object, string][] = [
      [globalThis, 'fetch'],
      [prototypeOf('XMLHttpRequest'), 'send'],
      [prototypeOf('WebSocket'), 'send'],
      [prototypeOf('Navigator'), 'sendBeacon'],
      [prototypeOf('HTMLFormElement'), 'submit'],
      [prototypeOf('HTMLFormElement'), 'requestSubmit'],
    ];
    for (const [owner, name] of senders)
      intercept(owner, name, (proceed, _, self) => {
        // The runner reports through a socket to the page's own server.
        const isRunners =
          owner === prototypeOf('WebSocket') && new URL(Object(self).url).host === location.host;
        if (!isRunners) this.refuseIfSealed(name);
        return proceed();
      });
  }

  refuseIfSealed(what: string): void {
    if (!this.isSealed) return;
    this.refusals++;
    throw new Error(`TS Oracle blocked this, because the tests do not do it: ${what}`);
  }

  /** Returns a function that undoes it. */
  seal(): () => void {
    this.isSealed = true;
    return () => (this.isSealed = false);
  }
}
