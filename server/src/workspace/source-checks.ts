// Runs on the syntax thread.
import {
  checkFile,
  factsOf,
  IndexedSource,
  markersIn,
  type Checked,
  type Fact,
  type Marker,
  type Surroundings,
} from '../checks';
import { parseSource, Refusal } from '../source';

interface SourceText {
  file: string;
  text: string;
}

/** A text is read while the compiler works on it, and checked when the compiler is done. */
let latest: (SourceText & { indexed: IndexedSource | undefined }) | undefined;

/** Nothing if the text does not parse. */
export function readSource(source: SourceText): { facts: Fact[]; markers: Marker[] } | undefined {
  const indexed = index(source);
  if (!indexed) return undefined;
  const markers = markersIn(indexed)
    .filter(({ hasValidUri }) => hasValidUri)
    .map(({ tag, uri, reason, symbol, line }) => ({ tag, uri, reason, symbol, line }));
  return { facts: factsOf(indexed), markers };
}

/** Nothing if the text does not parse. */
export function checkSource({ file, text, ...surroundings }: SourceText & Surroundings): Checked | undefined {
  const indexed = index({ file, text });
  return indexed && checkFile(indexed, surroundings);
}

function index({ file, text }: SourceText): IndexedSource | undefined {
  if (latest?.file === file && latest.text === text) return latest.indexed;
  let indexed: IndexedSource | undefined;
  try {
    indexed = new IndexedSource(parseSource(file, text));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  latest = { file, text, indexed };
  return indexed;
}
