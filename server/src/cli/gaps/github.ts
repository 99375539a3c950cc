import { gapLabel, headline, overviewOf, type GapRun } from '../../gaps';
import { plural } from '../../text';
import { printAnnotations, type Annotation } from '../output/github';

/** GitHub shows only the first few annotations, so the gaps most worth closing come first. */
export function printGapAnnotations({ results }: GapRun, root: string, listsMinor = false): void {
  const overview = overviewOf(results);
  const minor = overview.foldedAway.filter(({ acceptedAs }) => listsMinor && acceptedAs === undefined);
  const gaps = [...overview.ranked, ...minor].map((folded): Annotation => {
    const [{ file, gap }] = folded.mutants;
    const title = `${gap.class}: ${gapLabel(folded)}`;
    return {
      level: folded.minor ? 'notice' : 'warning',
      file,
      range: folded.location,
      title,
      message: gap.directive,
    };
  });
  // A mutant in the config that does not apply is among the gaps already.
  const pending = overview.pending
    .filter(({ first }) => !first.gap)
    .map(({ reason, first, count }): Annotation => ({
      level: 'warning',
      file: first.file,
      range: first.location,
      title: `${plural(count, 'mutant')} pending`,
      message: reason,
    }));
  const leftOut = overview.leftOut.map(({ file, reason }): Annotation => ({
    level: 'warning',
    file,
    title: 'File left out',
    message: reason,
  }));
  printAnnotations(root, [...gaps, ...pending, ...leftOut], headline(overview));
}
