// What a command of the test script is for, if it does not run the tests.

export type StepKind =
  /** It only finds faults or reports, or rewrites the source as a formatter does. No test needs it. */
  | 'check'
  /** It removes, makes or copies files. */
  | 'files'
  /** It compiles the source. */
  | 'build'
  | 'other';

export interface Command {
  program: string;
  args: string[];
  /** The name of the package script that it is in. */
  script: string;
}

const PROGRAMS: Record<Exclude<StepKind, 'other'>, RegExp> = {
  check: new RegExp(
    `^(?:${[
      '\\w*lint(?:-[\\w-]+)?|xo|(?:ts-|semi|neo)?standard|js[hc]int|jscs|prettier|biome|dprint|oxfmt|gts|dt?sd|tstyche|attw',
      'knip|depcheck|madge|cspell|flow|svelte-check|vue-tsc|size-limit|remark|snyk|codecov|coveralls',
      'playwright|cypress|karma|wdio|testem|vitest|echo|printf|true|exit|tee',
    ].join('|')})$`,
  ),
  files:
    /^(?:rm|rmdir|rd|del|del-cli|rimraf|premove|trash|mkdirp?|make-dir|cp|cpy|cpx|ncp|copy|copyfiles|mv|touch|shx)$/,
  build:
    /^(?:tsc|tsgo|tspc|tsc-alias|babel|swc|esbuild|rollup|rolldown|tsup|tsdown|unbuild|vite|webpack|microbundle|tshy|pkgroll|bunchee|zshy|sucrase)$/,
};

const BUILD_SCRIPT = /(?:^|^pre|^post|[:-])(?:build|compile|bundle|transpile)(?:$|[:-])/;
/** Not `check`, as a script of that name may guard the next step. */
const CHECK_SCRIPT =
  /^(?:pre|post)?(?:(?:test|check)[:-])?(?:\w*lint|format|fmt|prettier|type-?check|types|spell\w*|size|e2e)(?:$|[:-])/;

/** A check may be only the first of those that it names. */
const RUNS_SEVERAL_SCRIPTS = /^(?:npm-run-all2?|run-[sp]|conc(?:urrently)?|turbo|nx|grunt|gulp|nps)$/;

export function kindOfStep({ program, args, script }: Command): StepKind {
  const command = args.find((word) => !word.startsWith('-') && word !== 'run') ?? '';
  const isCheck =
    PROGRAMS.check.test(program) ||
    (/^(?:lint|fmt|format|typecheck)$/.test(command) && !RUNS_SEVERAL_SCRIPTS.test(program)) ||
    args.some((word) => /^--no-?emit$/i.test(word));
  if (isCheck) return 'check';
  if (BUILD_SCRIPT.test(script) && !PROGRAMS.files.test(program))
    return /^(?:docker|podman)/.test(program) ? 'other' : 'build';
  if (CHECK_SCRIPT.test(script)) return 'check';
  return PROGRAMS.files.test(program) ? 'files' : PROGRAMS.build.test(program) ? 'build' : 'other';
}
