// What a command of the test script is for, if it does not run the tests.
import type { ScriptCommand } from './script-commands';

export type StepKind =
  /** It only finds faults or prints, or rewrites the source as a formatter does. It is never run. */
  | 'check'
  /** It removes, makes or copies files. */
  | 'files'
  /** It compiles the source, and does nothing outside the project. */
  | 'build'
  | 'other';

const PROGRAMS: Record<Exclude<StepKind, 'other'>, RegExp> = {
  check: new RegExp(
    `^(?:${[
      '\\w*lint(?:-[\\w-]+)?|markdownlint.*|xo|(?:ts-|semi|neo)?standard|js[hc]int|jscs|prettier|biome|dprint|oxfmt|gts|dt?sd|tsd',
      'tstyche|attw|knip|depcheck|madge|cspell|flow|[\\w-]*-check|check-[\\w-]*|vue-tsc|size-limit|remark|audit|snyk|codecov',
      'playwright|cypress|karma|wdio|testem|tape?|uvu|turbo|nx|lerna|echo|printf|true|exit|set|:|\\[|test|fi|done|tee|vitest',
    ].join('|')})$`,
  ),
  files:
    /^(?:rm|rmdir|rd|del|del-cli|rimraf|premove|trash|mkdirp?|make-dir|cp|cpy|cpx|ncp|copy|copyfiles|mv|touch|shx)$/,
  build:
    /^(?:tsc|tsgo|tspc|tsc-alias|babel|swc|esbuild|rollup|rolldown|tsup|tsdown|unbuild|vite|webpack|microbundle|tshy|pkgroll|bunchee|zshy|sucrase)$/,
};

const BUILD_SCRIPT = /(?:^|^pre|[:-])(?:build|compile|bundle|transpile)(?:$|[:-])/;
const CHECK_SCRIPT = /lint|format|fmt|prettier|check|types?\b|audit|spell|size|docs|e2e/;

export function kindOfStep({ program: name, args, scripts }: ScriptCommand): StepKind {
  const own = scripts.at(-1) ?? '';
  if (PROGRAMS.check.test(name) || args.some((word) => /^--no-?emit$/i.test(word))) return 'check';
  if (PROGRAMS.files.test(name)) return 'files';
  if (BUILD_SCRIPT.test(own)) return /^docker|^podman/.test(name) ? 'other' : 'build';
  if (scripts.slice(1).some((script) => CHECK_SCRIPT.test(script))) return 'check';
  return PROGRAMS.build.test(name) ? 'build' : 'other';
}
