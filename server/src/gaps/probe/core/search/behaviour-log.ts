import type { Comparison } from '../protocol';
import type { ProbeLog } from '../switchboard';
import type { Operands } from './vary';

const MAX_OPERANDS = 12;

/** What one trial made the probes of the code under test see. */
export class BehaviourLog implements ProbeLog {
  readonly behaviours = new Set<string>();
  /** In the subject's own functions, and in the rest of its file. */
  readonly compared: Record<'near' | 'far', Operands[]> = { near: [], far: [] };

  constructor(
    private readonly sites: Set<number>,
    private readonly nearSites: Set<number>,
  ) {}

  truth(site: number, value: boolean): void {
    this.add(site, String(value));
  }

  value(site: number, value: unknown): void {
    this.add(site, `${typeof value} ${Boolean(value)} ${typeof value === 'number' && value < 0}`);
  }

  operands(site: number, _: Comparison, left: unknown, right: unknown, result: boolean): void {
    const compared = this.compared[this.nearSites.has(site) ? 'near' : 'far'];
    if (!this.add(site, `${result} ${left === right}`) || compared.length >= MAX_OPERANDS) return;
    if (typeof left === 'number' && typeof right === 'number') compared.push([left, right]);
    if (typeof left === 'string' && typeof right === 'string') compared.push([left, right]);
  }

  /** Whether it is new in this trial. */
  private add(site: number, what: string): boolean {
    const { size } = this.behaviours;
    if (this.sites.has(site)) this.behaviours.add(`${site} ${what}`);
    return this.behaviours.size > size;
  }
}
