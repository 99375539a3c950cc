import type { Node } from '@babel/types';
import { spanOf, type ParsedSource } from '../../source';
import { findToken, type Probe } from '../mutants/change';
import type { Mutation } from '../mutants/find';
import { isOnlyTested } from '../mutants/tested';
import { SWITCH } from '../probe/protocol';
import { anchorOf, type Wrapper } from './placers';

/** Hands the values at mutants to the switchboard. Mutants of one node share a probe. */
export class Probes {
  /** These go around the switches of their node, and so see a mutant's value too. */
  readonly outer: Wrapper[] = [];
  /** These go inside them, as only the unmutated comparison is looked at. */
  readonly inner: Wrapper[] = [];
  private readonly sites = new Map<Node, Partial<Record<Probe, number>>>();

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
