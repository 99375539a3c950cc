// A ref is only looked up among the names in a `ProjectState`, so a query's text is never used as a path on disk.
import path from 'node:path';
import { isCodeFile, relativeTo } from '../files';
import { unlessRefused } from '../refusal';
import { comparePositions, type Position, type Range } from '../text';
import type { Declaration, Finding, RuleResults, ProjectState } from './sources';

const MUTANT_ID = /^[\da-f]{12}$/;
const FINGERPRINT = /^[\da-f]{16}$/;

export interface Ref {
  kind: 'project' | 'folder' | 'file' | 'symbol' | 'mutant' | 'finding';
  /** The canonical name, as the answer's address shows it. */
  name: string;
  /** The JavaScript and TypeScript files that the ref covers or lies in, sorted. */
  files: string[];
  /** The same, in every language that the rules read. */
  checkedFiles: string[];
  /** The symbol's declaration, or the innermost one around a mutant or a finding. */
  declaration?: Declaration;
  finding?: Finding;
}

export async function findRef(text: string, state: ProjectState, root: string): Promise<Ref | undefined> {
  const locate = (given: string): string => (state.files.has(given) ? given : normalise(given, root));
  const whole = locate(text);
  if (state.files.has(whole)) return { kind: 'file', name: whole, ...filesAmong([whole], state) };
  const below = [...state.files].filter((file) => whole === '.' || file.startsWith(`${whole}/`));
  if (whole === '.' || below.length > 0)
    return {
      kind: whole === '.' ? 'project' : 'folder',
      name: whole,
      ...filesAmong(below.toSorted(), state),
    };

  // Tries each `#`, because file names and private members can contain one too.
  for (const { index } of text.matchAll(/#/g)) {
    const file = locate(text.slice(0, index));
    if (!state.files.has(file) || !state.isChecked(file)) continue;
    const wanted = text.slice(index + 1);
    const symbol =
      (await symbolIn(file, wanted, state)) ??
      (isCodeFile(file) ? await unlessRefused(reExportedSymbol(file, wanted, state)) : undefined);
    if (symbol) return symbol;
  }
  return unlessRefused(findById(text, state));
}

function filesAmong(files: string[], state: ProjectState): Pick<Ref, 'files' | 'checkedFiles'> {
  return { files: files.filter(isCodeFile), checkedFiles: files.filter((file) => state.isChecked(file)) };
}

export function declarationAt(declarations: Declaration[], at: Position): Declaration | undefined {
  return declarations.findLast((declaration) => holds(declaration, at));
}

/** Whether something in one of the ref's files is part of it. */
export function covers({ declaration }: Ref, { start }: Range): boolean {
  return !declaration || holds(declaration, start);
}

function holds({ ranges }: Declaration, at: Position): boolean {
  return ranges.some(({ start, end }) => comparePositions(start, at) <= 0 && comparePositions(at, end) <= 0);
}

function normalise(given: string, root: string): string {
  if (given === '') return given;
  const relative = path.isAbsolute(given) ? relativeTo(root, given) : given.replaceAll('\\', '/');
  return path.posix.normalize(relative).replace(/(?<=.)\/$/, '');
}

async function symbolIn(file: string, wanted: string, state: ProjectState): Promise<Ref | undefined> {
  const declaration = declarationNamed(await state.declarationsIn(file), wanted);
  return (
    declaration && {
      kind: 'symbol',
      name: `${file}#${declaration.name}`,
      ...filesAmong([file], state),
      declaration,
    }
  );
}

/** Follows `export *` to the file that declared the name at that time. */
async function reExportedSymbol(
  start: string,
  wanted: string,
  state: ProjectState,
): Promise<Ref | undefined> {
  const [exported, ...members] = wanted.split('.');
  if (exported === 'default') return undefined;
  const reached = new Set([start]);
  for (const file of reached) {
    const { exports: gives, starExports: passesOn } = await state.namesOf(file);
    const [, local] = gives.find(([as]) => as === exported) ?? [];
    if (local !== undefined)
      return (await symbolIn(file, [local, ...members].join('.'), state)) ?? symbolIn(file, wanted, state);
    const imports = passesOn.length > 0 ? (await state.graph()).get(file)?.imports : undefined;
    for (const { specifier, target } of imports ?? [])
      if (target !== undefined && passesOn.includes(specifier)) reached.add(target);
  }
  return undefined;
}

/** An exact name wins. Otherwise `add` is `Cart.add`, unless there are two. A getter and its setter are one. */
function declarationNamed(declarations: Declaration[], wanted: string): Declaration | undefined {
  const spelled = ({ name }: Declaration): string => name.replace(/\b[gs]et /g, '');
  const endingSo = declarations.filter((one) => `.${spelled(one)}`.endsWith(`.${wanted}`));
  return (
    declarations.find(({ name }) => name === wanted) ??
    (new Set(endingSo.map(spelled)).size === 1 ? endingSo[0] : undefined)
  );
}

async function findById(id: string, state: ProjectState): Promise<Ref | undefined> {
  const finding = FINGERPRINT.test(id) ? await findingWith(id, state) : undefined;
  const place = MUTANT_ID.test(id) ? await state.mutant(id) : finding;
  if (!place) return undefined;
  const declarations = state.isChecked(place.path) ? await state.declarationsIn(place.path) : [];
  const declaration = declarationAt(declarations, place.range.start);
  const files = [place.path].filter((file) => isCodeFile(file) || !state.isChecked(file));
  return {
    kind: finding ? 'finding' : 'mutant',
    name: id,
    files,
    checkedFiles: [place.path],
    declaration,
    finding,
  };
}

async function findingWith(id: string, state: ProjectState): Promise<Finding | undefined> {
  const among = ({ findings }: RuleResults): Finding | undefined =>
    findings.find(({ fingerprint }) => fingerprint === id);
  const own = among(await state.findings());
  return own ?? (state.commit === undefined ? among(await state.findingsSinceHead()) : undefined);
}
