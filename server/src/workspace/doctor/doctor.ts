import { showControls } from '../../../../shared/escape';
import { diagnose, formatDiagnosis, type Diagnosis } from '../../gaps';
import { examineChecks, formatChecks, type CheckReport } from './check-report';
import { findCompilers, formatCompilers, type CompilerRow } from './compiler-report';

interface Examination extends Diagnosis {
  compilers: CompilerRow[];
  checks: CheckReport;
}

/** Collects the doctor's report on a root, without running project code. */
export async function examine(root: string, node: string): Promise<Examination> {
  const [diagnosis, compilers, checks] = await Promise.all([
    diagnose(root, node),
    findCompilers(root),
    examineChecks(root),
  ]);
  // The checks and the gaps both read the config, and may report the same problem.
  const problems = new Map(
    [...checks.problems, ...diagnosis.problems].map((problem) => [problem.cause, problem]),
  );
  return { ...diagnosis, problems: [...problems.values()], compilers, checks };
}

/** Escapes control characters, so that project text cannot add lines. */
export function formatExamination(found: Examination): string {
  const examination: Examination = JSON.parse(JSON.stringify(found), (_, value: unknown) =>
    typeof value === 'string' ? showControls(value) : value,
  );
  return [
    formatChecks(examination.checks),
    formatCompilers(examination.compilers),
    formatDiagnosis(examination),
    '',
    ...conclusionOf(examination),
  ].join('\n');
}

/** A missing compiler is mentioned, but is not a problem, as gaps and most rules need none. */
function conclusionOf({ problems, compilers }: Examination): string[] {
  if (problems.length > 0) return problems.flatMap(({ cause, fix }) => [`Problem: ${cause}`, `Fix: ${fix}`]);
  return compilers.some(({ problem }) => problem)
    ? ['No problems found, but types are off where there is no compiler. The Compiler line has the fix.']
    : ['No problems found.'];
}
