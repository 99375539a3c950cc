import type { Layout } from './layout';
import type { Basis } from './result-store';
import type { SyntaxThread } from '../threads/syntax-thread';

interface Latest {
  text: string;
  withMutants: boolean;
  layout: Promise<Layout>;
}

/** Asks the syntax thread for layouts, once for each text. */
export class Layouts {
  private readonly latest = new Map<string, Latest>();
  private readonly lastParsed = new Map<string, string>();
  private readonly judged = new WeakMap<Basis, Promise<Layout>>();

  constructor(private readonly syntax: SyntaxThread) {}

  /** `basis` is that of any verdicts on the file. */
  ofText(file: string, text: string, basis: Basis | undefined): Promise<Layout> {
    const withMutants = basis !== undefined;
    const known = this.latest.get(file);
    if (known?.text === text && (known.withMutants || !withMutants)) return known.layout;

    const earlier = this.lastParsed.get(file) ?? basis?.source;
    const layout = this.syntax.call('layOut', { file, text, earlier, withMutants }).then((result) => {
      if (result.parses && this.latest.has(file)) this.lastParsed.set(file, text);
      return result;
    });
    this.latest.set(file, { text, withMutants, layout });
    // A failure says nothing of the text, so the next request tries again.
    layout.catch(() => this.latest.get(file)?.layout === layout && this.latest.delete(file));
    return layout;
  }

  ofBasis(file: string, basis: Basis): Promise<Layout> {
    const layout =
      this.judged.get(basis) ?? this.syntax.call('layOut', { file, text: basis.source, withMutants: false });
    this.judged.set(basis, layout);
    layout.catch(() => this.judged.delete(basis));
    return layout;
  }

  forget(file: string): void {
    this.latest.delete(file);
    this.lastParsed.delete(file);
  }
}
