// Reads from a module's text what it imports, and whether it can get at files in another way. Patterns stand in for
// a parser, which would take seconds on an application. They may find too much, and that only makes more tests run.
import { isBuiltin } from 'node:module';
import { isScriptFile, isTestFile } from '../../files';

/** How code can get at a file that it does not import by name. */
export type Trait =
  /** It may load or run any file: by a computed name or a glob, or in another process or thread. */
  | 'reaches anything'
  /** It can read or load a file whose path it is given. */
  | 'opens paths'
  /** It has the path of something in the project. */
  | 'names a path';

export interface Scan {
  specifiers: string[];
  traits: Trait[];
}

/** Only at the start of a line, where it is hardly ever part of a string. A glob such as `/*.js` is no comment. */
const LINE_COMMENT = /^[ \t]*(?:\/\/.*|\/\*[\s*!@#][^]*?\*\/)/gm;
const TYPE_IMPORT =
  /\b(?:import|export)\s+type\s+(?:\{[^}]*\}|[\w$]+|\*(?:\s+as\s+[\w$]+)?)\s*from\s*['"][^'"\n]+['"]/g;
const LOADER = `(?:${[
  /(?<![\w$]|[^.]\.)(?:import|require(?:\.resolve)?)/,
  /\b(?:(?:module|mainModule|require\.main)\??\.require|getBuiltinModule)(?:\?\.)?/,
  /\b(?:vi|vitest|jest)\s*\.\s*(?:mock|doMock|unstable_mockModule|createMockFromModule)(?:<[^;]{1,200}?>)?/,
  /\b(?:(?:import|require)(?:Actual|Mock)|mock\.module)(?:<[^;]{1,200}?>)?/,
]
  .map(({ source }) => source)
  .join('|')})`;
const LITERAL = String.raw`(?:'([^'\n]+)'|"([^"\n]+)"|\x60([^\x60$]+)\x60)`;
const STATIC_IMPORT = new RegExp(
  String.raw`(?:from(?<=(?:[}*/]|\b(?:as|import)\s+[^\s'\x22]+)\s*from)|(?<![\w$.'"-])import)\s*${LITERAL}`,
  'g',
);
const CALLED_IMPORT = new RegExp(
  String.raw`${LOADER}\s*\(\s*(?:\/\*[^]*?\*\/\s*)*${LITERAL}\s*(?=[,)])`,
  'g',
);
const COMPUTED_IMPORT = new RegExp(
  String.raw`${LOADER}\s*\((?!\s*[,)])|\bimport\.meta\.glob|\brequire\.context|[(=]\s*require\s*[),;]|\bcreateRequire\b|\bnew\s+(?:Shared)?Worker\b`,
);
const IMPORT_OF_NAME = /(?<=\b(?:import|require)\()\s*(?:\/\*[^*]*\*\/\s*)*(\w+)\s*\)/g;
const OWN_ENVIRONMENT = /@(?:jest|vitest)-environment\s+(?!(?:node|jsdom|happy-dom)(?![\w/.-]))\S/;
const STARTS_PROGRAMS = /^(?:node:)?(?:child_process|cluster|worker_threads)$/;
const OPENS_FILES = /^(?:node:)?fs(?:\/|$)/;
const WORKING_FOLDER = /\bcwd\s*\(/;
const OWN_PATH =
  /\b__(?:dir|file)name\b|\bimport\.meta\.(?:url|dirname|filename|resolve)|['"`]\.\.?\/|\.[cm]?[jt]sx?['"`]/;

/** `file` is root-relative. `namesFolder` matches a string that starts with a folder of the project's source. */
export function scanProjectFile(file: string, text: string, namesFolder: RegExp): Scan {
  const { specifiers, builtIns, rest } = importsIn(text);
  const opensFiles = builtIns.some((name) => OPENS_FILES.test(name));
  const isUnbounded =
    COMPUTED_IMPORT.test(rest) ||
    OWN_ENVIRONMENT.test(text) ||
    (!isScriptFile(file) && /<script[^>]*\ssrc=/.test(text)) ||
    builtIns.some((name) => STARTS_PROGRAMS.test(name) || /^(?:node:)?module$/.test(name)) ||
    (opensFiles && isTestFile(file));
  const namesPath = [WORKING_FOLDER, OWN_PATH, namesFolder].some((pattern) => pattern.test(rest));
  return { specifiers, traits: traitsOf(isUnbounded, opensFiles, namesPath) };
}

/** A package knows no path of the project but the working folder, so its own computed imports need one more sign. */
export function scanPackageFile(text: string): Scan {
  // First, as this settles it, and such a file may be a bundle of many megabytes.
  if (/['"](?:node:)?(?:child_process|cluster|worker_threads)['"]\s*[);\n]/.test(text))
    return { specifiers: [], traits: ['reaches anything'] };
  const { specifiers, builtIns, rest } = importsIn(text);
  const opensPaths = builtIns.some((name) => OPENS_FILES.test(name)) || COMPUTED_IMPORT.test(rest);
  return { specifiers, traits: traitsOf(false, opensPaths, WORKING_FOLDER.test(rest)) };
}

export function mayReachAnything(has: (trait: Trait) => boolean): boolean {
  return has('reaches anything') || (has('opens paths') && has('names a path'));
}

function traitsOf(isUnbounded: boolean, opensPaths: boolean, namesPath: boolean): Trait[] {
  const all: Trait[] = ['reaches anything', 'opens paths', 'names a path'];
  return all.filter((_, at) => [isUnbounded, opensPaths, namesPath][at]);
}

/** `rest` is the text without comments, and without the imports that were found. */
export function importsIn(text: string): { specifiers: string[]; builtIns: string[]; rest: string } {
  const names = new Set<string>();
  const take = (_: string, ...quoted: (string | undefined)[]): string => {
    names.add(quoted.find((name) => name !== undefined) ?? '');
    return '';
  };
  const rest = text
    .replace(LINE_COMMENT, '')
    .replace(TYPE_IMPORT, '')
    .replace(IMPORT_OF_NAME, (_, name: string) => `${constantIn(text, name) ?? name})`)
    .replace(STATIC_IMPORT, take)
    .replace(CALLED_IMPORT, take);
  const isNodes = (name: string): boolean => isBuiltin(name) || name.startsWith('node:');
  return {
    specifiers: [...names].filter((name) => !isNodes(name)),
    builtIns: [...names].filter(isNodes),
    rest,
  };
}

/** Code hides a name from bundlers as `const name = 'a'; import(name)`. It counts only if the name occurs nowhere else. */
function constantIn(text: string, name: string): string | undefined {
  if (text.match(new RegExp(String.raw`\b${name}\b`, 'g'))?.length !== 2) return undefined;
  return new RegExp(String.raw`\bconst ${name} = ('[^'\n]*'|"[^"\n]*");?\r?$`, 'm').exec(text)?.[1];
}
