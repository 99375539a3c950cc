// Decides, for the gaps of one package, what to search and in which test files.
import type { MutantCase } from '../coverage/mutant-case';
import { runnableMutants, type FilePlan } from '../plan/plan-file';
import type { Quest } from './search';
import { TestFiles, type SuiteView } from './test-files';

type Planned = Omit<Quest, 'files'> & { files: ReturnType<TestFiles['filesFor']> };

export async function questsFor(open: MutantCase[], plans: FilePlan[], options: SuiteView): Promise<Quest[]> {
  const { root, syntax } = options;
  const known = await TestFiles.read(options);
  const planned: Planned[] = [];
  for (const plan of plans) {
    const own = open.filter(({ mutant }) => mutant.file === plan.file);
    const all = runnableMutants(plan);
    const mutants = all.map(({ mutant: { id, span }, facts: { input } }) => ({
      id,
      span,
      example: input && 'text' in input ? input.text : undefined,
    }));
    const subjects =
      own.length > 0
        ? await syntax('readSubjects', { root, file: plan.file, text: plan.source, mutants })
        : [];
    for (const subject of subjects) {
      const gaps = own.filter(({ mutant }) => subject.mutantIds.includes(mutant.id));
      const inSubject = all.filter(({ mutant }) => subject.symbols.includes(mutant.symbol));
      const switches = {
        own: new Set(inSubject.flatMap((item) => item.switch ?? [])),
        ofFile: all.flatMap((item) => item.switch ?? []),
      };
      if (gaps.length > 0)
        planned.push({ subject, open: gaps, switches, files: known.filesFor(subject, switches.own, gaps) });
    }
  }

  const targets = await known.targetsFor(
    planned.flatMap(({ files }) => files.map(({ destination }) => destination)),
  );
  return planned.map(({ files, ...quest }) => ({
    ...quest,
    files: files.flatMap(({ destination, ...own }) => {
      const target = targets.get(destination);
      return target ? { ...own, target } : [];
    }),
  }));
}
