import type { Failure } from '../../../probe/protocol';

/** The global through which the reporter, a module that Node loads itself, reaches its host. */
export const HOST_LISTENER = Symbol.for('ts-oracle.node-test');

export interface HostListener {
  failed(failure: Failure & { titles: string[] }): void;
  ended(): void;
}
