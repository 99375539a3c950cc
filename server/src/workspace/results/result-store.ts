import {
  closesGap,
  declaredOwners,
  foldGaps,
  isGap,
  type FoldedGap,
  type GapEvent,
  type GapResults,
  type JudgedMutant,
  type Mutant,
} from '../../gaps';
import { CONFIG_FILE } from '../../config';

/** What some verdicts are true for. */
export interface Basis {
  source: string;
  /** The results that they came with, which name their inputs. Absent while their run goes on. */
  results?: GapResults;
}

/** The latest verdicts on one function, or on the code outside all functions. */
export interface Part {
  symbol: string;
  basis: Basis;
  mutants: Map<string, JudgedMutant>;
  /** While its run goes on, the mutants that have no verdict yet. */
  waiting?: Set<string>;
}

type PartsByFile = Map<string, Map<string, Part>>;

/**
 * Verdicts by file and function. Each function keeps the text and inputs that it was judged with,
 * so a run on one leaves the others as they were, even when the file has changed in between.
 */
export class ResultStore {
  private readonly finished: PartsByFile = new Map();
  private readonly running: PartsByFile = new Map();
  /** The files of a live run, until their first verdict. */
  private readonly unshown: PartsByFile = new Map();

  get files(): string[] {
    return [...new Set([...this.finished.keys(), ...this.running.keys()])];
  }

  partsOf(file: string): Part[] {
    return [...new Map([...(this.finished.get(file) ?? []), ...(this.running.get(file) ?? [])]).values()];
  }

  gapsOf(file: string): { gap: FoldedGap; part: Part }[] {
    const parts = this.partsOf(file);
    // A stretch of unreached code ends at any other mutant, so the parts of one text are folded together.
    return [...new Set(parts.map(({ basis }) => basis.source))].flatMap((source) => {
      const ofSource = parts.filter(({ basis }) => basis.source === source);
      const mutants = ofSource.flatMap((part) => [...part.mutants.values()]);
      return foldGaps({ source, mutants }).flatMap((gap) => {
        const part = ofSource.find(({ symbol }) => symbol === gap.mutants[0].symbol);
        return part ? { gap, part } : [];
      });
    });
  }

  /** None, until the project declares an owner. */
  unownedParts(file: string): Part[] {
    return this.partsOf(file).filter(
      ({ symbol, basis: { results: { ownerships = [] } = {} } }) =>
        symbol && ownerships.length > 0 && declaredOwners(ownerships, { file, symbol }).length === 0,
    );
  }

  add(file: string, { files, ...shared }: GapResults): void {
    const result = files[file];
    if (!result) return;
    // Only this file's share is kept, so that one old function does not hold a whole old report in memory.
    const basis = { source: result.source, results: { files: { [file]: result }, ...shared } };
    // A function that is gone has no gaps, and with another config neither may the user's own mutants.
    const kept = [...(this.finished.get(file) ?? [])].filter(
      ([
        symbol,
        {
          basis: { results },
        },
      ]) =>
        (symbol === '' || result.symbols.includes(symbol)) &&
        results?.files[file]?.inputs[CONFIG_FILE] === result.inputs[CONFIG_FILE],
    );
    this.finished.set(file, new Map([...kept, ...split(result.mutants, basis)]));
  }

  forget(file: string): void {
    this.finished.delete(file);
  }

  clear(): void {
    this.finished.clear();
  }

  isClosedBy(mutant: JudgedMutant): boolean {
    const earlier = this.finished.get(mutant.file)?.get(mutant.symbol)?.mutants.get(mutant.id);
    return earlier !== undefined && isGap(earlier) && closesGap(mutant);
  }

  /**
   * Takes in an event of the current run, and returns the file that it is about. Nobody asked for a live run, so it
   * leaves each gap in sight until that has a new verdict.
   */
  record(event: GapEvent, isLive: boolean): string | undefined {
    if (event.kind === 'planned') {
      const earlier = isLive ? this.finished.get(event.file) : undefined;
      const mutants = event.mutants.map((mutant) =>
        unjudged(mutant, earlier?.get(mutant.symbol)?.mutants.get(mutant.id)),
      );
      const parts = split(mutants, { source: event.source });
      for (const part of parts.values()) part.waiting = new Set(part.mutants.keys());
      (isLive ? this.unshown : this.running).set(event.file, parts);
      return isLive ? undefined : event.file;
    }
    if (event.kind !== 'verdict') return undefined;
    const { mutant } = event;
    const unshown = this.unshown.get(mutant.file);
    if (unshown && this.unshown.delete(mutant.file)) this.running.set(mutant.file, unshown);
    const part = this.running.get(mutant.file)?.get(mutant.symbol);
    part?.mutants.set(mutant.id, mutant);
    part?.waiting?.delete(mutant.id);
    return mutant.file;
  }

  endRun(): void {
    this.running.clear();
    this.unshown.clear();
  }
}

function unjudged(mutant: Mutant, earlier?: JudgedMutant): JudgedMutant {
  return earlier && isGap(earlier)
    ? { ...earlier, ...mutant }
    : { ...mutant, status: 'Pending', coveredBy: [] };
}

function split(mutants: readonly JudgedMutant[], basis: Basis): Map<string, Part> {
  const parts = new Map<string, Part>();
  for (const mutant of mutants) {
    const part = parts.get(mutant.symbol) ?? { symbol: mutant.symbol, basis, mutants: new Map() };
    part.mutants.set(mutant.id, mutant);
    parts.set(mutant.symbol, part);
  }
  return parts;
}
