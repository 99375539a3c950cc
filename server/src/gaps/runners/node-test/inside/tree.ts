// A reporter learns of a test too late to tell what it reached, so a test worker follows Node's own tree of tests.
import { createHook } from 'node:async_hooks';
import { intercept } from '../../../probe/core/intercept';
import type { TestReference } from '../../../probe/core/protocol';
import type { TestNode } from './api';

export interface TreeListener {
  /** Before its `beforeEach` hooks. Not called for a suite. */
  starting(node: TestNode): void;
  /** After its `afterEach` hooks, or once it is cancelled. */
  ended(node: TestNode): void;
}

/** Node exports no class for tests, but each is an async resource. Returns what ends the watch. */
export function onEachNode(found: (node: TestNode) => void): () => void {
  const hook = createHook({
    init: (_id, type, _trigger, resource) =>
      type === 'Test' ? Reflect.apply(found, undefined, [resource]) : undefined,
  }).enable();
  return () => void hook.disable();
}

/** Follows the tests of every tree in this process, from the first that is made. */
export function followTests(listener: TreeListener): void {
  const stop = onEachNode((first) => {
    stop();
    let prototype: object = Object.getPrototypeOf(first);
    while (!Object.hasOwn(prototype, 'createSubtest')) prototype = Object.getPrototypeOf(prototype);
    intercept(prototype, 'run', (proceed, _, node) => {
      if (hasParent(node)) listener.starting(node);
      return proceed();
    });
    // Before it goes on, as that starts the next test.
    intercept(prototype, 'postRun', (proceed, _, node) => {
      if (hasParent(node)) listener.ended(node);
      return proceed();
    });
  });
}

function hasParent(node: unknown): node is TestNode {
  return Boolean(Reflect.get(Object(node), 'parent'));
}

export function rootOf(node: TestNode): TestNode {
  return node.parent ? rootOf(node.parent) : node;
}

export function referenceTo(node: TestNode): TestReference {
  const { parent, name, childNumber } = node;
  if (!parent) return { position: '', titles: [] };
  const above = referenceTo(parent);
  const index = childNumber ? childNumber - 1 : parent.subtests.indexOf(node);
  return { position: `${above.position}${above.position && '.'}${index}`, titles: [...above.titles, name] };
}
