import { factsOf, indexSource, markersIn, type Fact, type Marker } from '../../checks';
import { Refusal } from '../../refusal';

/** `unchecked` says where the text does not parse, or which limit it is over. */
export function readSource({ file, text }: { file: string; text: string }): {
  facts: Fact[];
  markers: Marker[];
  unchecked?: string;
} {
  const indexed = indexSource(file, text);
  if (indexed instanceof Refusal) return { facts: [], markers: [], unchecked: indexed.message };
  const markers = markersIn(indexed)
    .filter(({ hasValidUri }) => hasValidUri)
    .map(({ tag, uri, reason, symbol, line }) => ({ tag, uri, reason, symbol, line }));
  return { facts: factsOf(indexed), markers };
}
