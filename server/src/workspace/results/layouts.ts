import type { Layout } from './layout';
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
  private readonly judged = new WeakMap<object, Promise<Layout>>();

  constructor(private readonly syntax: SyntaxThread) {}

  /** `judgedText` is given for a file that has results. */
  ofText(file: string, text: string, judgedText: string | undefined): Promise<Layout> {
    const withMutants = judgedText !== undefined;
    const known = this.latest.get(file);
    if (known?.text === text && (known.withMutants || !withMutants)) return known.layout;

    const earlier = this.lastParsed.get(file) ?? judgedText;
    const layout = this.syntax.call('layOut', { file, text, earlier, withMutants }).then((result) => {
      if (result.parses && this.latest.has(file)) this.lastParsed.set(file, text);
      return result;
    });
    this.latest.set(file, { text, withMutants, layout });
    // The thread failed, not the text, so the next request tries again.
    layout.catch(() => this.latest.get(file)?.layout === layout && this.latest.delete(file));
    return layout;
  }

  ofJudged(result: { file: string; source: string }): Promise<Layout> {
    const { file, source: text } = result;
    const layout = this.judged.get(result) ?? this.syntax.call('layOut', { file, text, withMutants: false });
    this.judged.set(result, layout);
    layout.catch(() => this.judged.delete(result));
    return layout;
  }

  forget(file: string): void {
    this.latest.delete(file);
    this.lastParsed.delete(file);
  }
}
