// Where many test files run as one, shows what survives the nearest of them before the whole has run.
import { relativeTo } from '../../files';
import { isFitToJudge } from '../baseline/baseline';
import { measureFiles } from '../baseline/measure-files';
import { stemOf } from '../coverage/nearest-test';
import { Reach } from '../coverage/reach';
import { judgeInWorkers } from '../judge/judge-in-workers';
import type { FilePlan } from '../plan/plan-file';
import { openSwitches } from './baseline';
import type { PackageRun } from './package';
import { selectTests } from './select-tests';
import type { KnownTests, TestChoice } from './test-choice';

/** It gives no verdict: what a verdict depends on is known only from a run of the whole. */
export async function previewByParts(
  pkg: PackageRun,
  tests: TestChoice,
  known: KnownTests,
  wanted: FilePlan[],
): Promise<void> {
  const { root, services } = pkg.run;
  const { slots, turns } = known;
  const stems = new Set(wanted.map(({ file }) => stemOf(file)));
  const named = known.others
    .flatMap(({ parts = [] }) => parts)
    .filter((part) => stems.has(stemOf(relativeTo(root, part.path))));
  if (named.length === 0 || slots.length === 0) return;
  const request = { files: named, open: openSwitches(pkg, wanted), superseded: services.superseded };
  const measured = await measureFiles(root, request, known, services.emit);
  const files = measured.filter((one) => 'recordings' in one).filter(isFitToJudge);
  const baseline = { ...known, files, broken: [] };
  const cases = await selectTests(pkg, tests.plans, {
    baseline,
    reach: new Reach(root, baseline, []),
    wanted,
  });
  const covered = cases.flatMap((item) =>
    item.covering.length > 0 ? { ...item, blindSpot: undefined } : [],
  );
  await judgeInWorkers(covered, { ...services, root, slots, turns, strict: false }, (item, result) => {
    if (result.outcome.status === 'Survived') pkg.results.addProvisional(item, result);
  });
}
