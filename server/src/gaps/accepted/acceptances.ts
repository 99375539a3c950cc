// Accepting a gap changes no verdict, so it is laid over the verdicts, and can be taken off again.
import path from 'node:path';
import type { AcceptedGap } from '../../config';
import { groupBy } from '../../group-by';
import { unlessRefused } from '../../refusal';
import { readTextIfPresent } from '../../text';
import { reopened } from '../gap';
import type { GapResults, JudgedMutant, ResultSet } from '../model';

type KeyReader = (request: { file: string; text: string }) => Promise<string[]>;

/** The gaps that the config accepts. */
export class Acceptances {
  private readonly byKey: Map<string, AcceptedGap[]>;
  /** The keys of the mutants that are no longer in the file that the config names. */
  private readonly moved = new Set<string>();

  constructor(private readonly entries: readonly AcceptedGap[] = []) {
    this.byKey = groupBy(entries, ({ mutants }) => mutants);
  }

  /** Finds which of a file's mutants have moved there. A copy of accepted code is not accepted. */
  async followInto(root: string, file: string, keys: Iterable<string>, keysIn: KeyReader): Promise<void> {
    const strangers = [...keys].filter((key) => this.byKey.get(key)?.every((entry) => entry.file !== file));
    const byHome = groupBy(strangers, (key) => this.byKey.get(key)?.map((entry) => entry.file) ?? []);
    for (const [home, own] of byHome) {
      const text = (await readTextIfPresent(path.join(root, home))) ?? '';
      // If it does not parse, it may well hold them still.
      const held = (await unlessRefused(keysIn({ file: home, text }))) ?? own;
      for (const key of own) if (!held.includes(key)) this.moved.add(key);
    }
  }

  /** The entries that name none of these keys. */
  outdated(keys: ReadonlySet<string>): AcceptedGap[] {
    return this.entries.filter(({ mutants }) => !mutants.some((key) => keys.has(key)));
  }

  /** The mutant as `Ignored` if it is an accepted gap, and as that gap again if it no longer is. */
  applyTo(mutant: JudgedMutant): JudgedMutant {
    const { accepted } = mutant;
    const open = reopened(mutant);
    const { status, reason, gap, file } = open;
    const entries = (gap?.key !== undefined && this.byKey.get(gap.key)) || [];
    const hasMoved = accepted?.hasMoved || (gap?.key !== undefined && this.moved.has(gap.key));
    const own = entries.find((entry) => entry.file === file);
    const entry = own ?? (hasMoved ? entries[0] : undefined);
    if (!entry || !gap) return open;
    const before = { status, reason, gap, hasMoved: own ? undefined : true };
    return { ...open, status: 'Ignored', reason: entry.reason, gap: undefined, accepted: before };
  }

  applyToAll(results: GapResults): GapResults {
    const applied = ({ files }: ResultSet): ResultSet['files'] =>
      Object.fromEntries(
        Object.entries(files).map(([file, result]) => [
          file,
          { ...result, mutants: result.mutants.map((mutant) => this.applyTo(mutant)) },
        ]),
      );
    const earlier = results.earlier?.map((set) => ({ ...set, files: applied(set) }));
    return { ...results, files: applied(results), earlier };
  }
}
