import type { Finding } from '../checks';
import { CommittedFiles } from '../source';

const KEPT_FILES = 100;

export interface DatedFinding extends Finding {
  /** The file at `HEAD` has no finding with this fingerprint. */
  introduced: boolean;
}

export interface Subject {
  path: string;
  text: string;
  findings: Finding[];
  /** Runs the rules on another text of the file. Those that need types cost a second compilation. */
  check(text: string, withTypes: boolean): Promise<Finding[]>;
}

/** Tells the findings that a change introduced from those that the file had at `HEAD`. */
export class Baselines {
  private readonly committed = new CommittedFiles();
  /** By path. `HEAD` is only checked again for a fingerprint that is new, so most edits cost nothing here. */
  private readonly known = new Map<string, { head: string; introduced: Map<string, boolean> }>();

  async date(subject: Subject): Promise<DatedFinding[]> {
    const { path, text, findings } = subject;
    const head = findings.length > 0 ? await this.committed.read(path) : undefined;
    if (head === undefined || head === text) {
      return findings.map((finding) => ({ ...finding, introduced: head === undefined }));
    }
    const earlier = this.known.get(path);
    const known = earlier?.head === head ? earlier.introduced : undefined;
    const unknown = findings.filter(({ fingerprint }) => !known?.has(fingerprint));
    const before =
      unknown.length > 0
        ? await subject.check(
            head,
            unknown.some(({ needsTypes }) => needsTypes),
          )
        : [];
    const inherited = new Set(before.map(({ fingerprint }) => fingerprint));
    const dated = findings.map((finding) => ({
      ...finding,
      introduced: known?.get(finding.fingerprint) ?? !inherited.has(finding.fingerprint),
    }));
    if (this.known.size >= KEPT_FILES) this.known.clear();
    this.known.set(path, {
      head,
      introduced: new Map(dated.map((one) => [one.fingerprint, one.introduced])),
    });
    return dated;
  }
}
