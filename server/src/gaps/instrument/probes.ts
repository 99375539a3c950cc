import type { Node } from '@babel/types';
import { isFunction, spanOf, walk, type ParsedSource } from '../../syntax';
import { findToken, type Probe } from '../mutants/change';
import type { Mutation } from '../mutants/find';
import { isOnlyTested } from '../mutants/tested';
import { SWITCH } from '../probe/core/protocol';
import { anchorOf, type Wrapper } from './placers';

/** Wraps expressions in calls that record their values. Mutants of one node share a probe. */
export class Probes {
  /** These wrappers go around the switches of their node, so they also record a mutant's value. */
  readonly outer: Wrapper[] = [];
  /** These wrappers go inside the switches, because only the original comparison's operands are recorded. */
  readonly inner: Wrapper[] = [];
  private readonly sites = new Map<Node, Partial<Record<Probe, number>>>();
  private readonly results = new Map<Node, number | undefined>();

  constructor(private readonly source: ParsedSource) {}

  /** Returns the number of the mutation's probe, which is `free` if it is new. */
  add({ path, probe }: Pick<Mutation, 'path' | 'probe'>, free: number): number | undefined {
    if (!probe) return undefined;
    const anchor = anchorOf(path);
    const kind = probe === 'value' && isOnlyTested(anchor) ? 'truth' : probe;
    const ofNode = this.sites.get(anchor.node) ?? {};
    this.sites.set(anchor.node, ofNode);
    if (ofNode[kind] === undefined) this.wrap(anchor.node, kind, free);
    return (ofNode[kind] ??= free);
  }

  /** One probe for all that a top-level function returns. Its number is negative, so that no switch has it. */
  addResults({ path }: Pick<Mutation, 'path'>, free: number): number | undefined {
    let owner: Node | undefined;
    for (let at = path.parent; at; at = at.parent) if (isFunction(at.node)) owner = at.node;
    if (!owner || !isFunction(owner)) return undefined;
    if (!this.results.has(owner)) {
      const returned = returnedBy(owner.body);
      this.results.set(owner, returned.length > 0 ? ~free : undefined);
      // The extra parentheses keep the commas of a sequence expression from separating arguments.
      for (const node of returned)
        this.outer.unshift({ ...spanOf(node), before: `(${SWITCH}.value(${~free}, (`, after: ')))' });
    }
    return this.results.get(owner);
  }

  private wrap(node: Node, kind: Probe, site: number): void {
    const call = { ...spanOf(node), before: `(${SWITCH}.${kind}(${site}, `, after: '))' };
    if (kind !== 'operands' || node.type !== 'BinaryExpression') {
      this.outer.push(call);
      return;
    }
    // `a < b` becomes `operands(site, "<", a, b)`, so that each operand is still evaluated once, and in order.
    const between = { start: spanOf(node.left).end, end: spanOf(node.right).start };
    const token = findToken(this.source, between, node.operator) ?? between;
    this.inner.push({
      ...call,
      before: `${call.before}"${node.operator}", `,
      replaces: { ...token, text: ',' },
    });
  }
}

function returnedBy(body: Node): Node[] {
  if (body.type !== 'BlockStatement') return [body];
  const returned: Node[] = [];
  walk(body, ({ node }) => {
    if (node.type === 'ReturnStatement' && node.argument) returned.push(node.argument);
    return node.type.endsWith('Statement') || node.type === 'SwitchCase' || node.type === 'CatchClause';
  });
  return returned;
}
