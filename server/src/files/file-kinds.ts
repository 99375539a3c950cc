// What a file is, by its root-relative path alone.

export type Framework = 'vue' | 'svelte';

/** It is JavaScript or TypeScript, or holds some. */
export function isCodeFile(file: string): boolean {
  return isScriptFile(file) || isComponentFile(file);
}

/** It is JavaScript or TypeScript throughout, so a compiler can read it. */
export function isScriptFile(file: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/.test(file);
}

/** Markup with `<script>` blocks in it. */
export function isComponentFile(file: string): boolean {
  return frameworkOf(file) !== undefined;
}

export function frameworkOf(file: string): Framework | undefined {
  return file.endsWith('.vue') ? 'vue' : file.endsWith('.svelte') ? 'svelte' : undefined;
}

/** Svelte compiles it: a component, or a module such as `cart.svelte.ts`. */
export function mayUseRunes(file: string): boolean {
  return /\.svelte(?:\.[^/]+)?$/.test(file);
}

export function isTypeScriptFile(file: string): boolean {
  return /\.(?:[cm]?ts|tsx)$/.test(file);
}

const OTHER_LANGUAGES = new Set(
  [
    'astro marko gjs gts coffee res elm py pyi pyx rb php go rs java kt kts scala swift dart cs fs',
    'c cc cpp cxx h hpp m mm zig lua pl ex exs erl hs clj sh bash ps1 sql sol proto',
  ].flatMap((extensions) => extensions.split(' ')),
);

/** Source code that is neither JavaScript nor TypeScript. */
export function isOtherLanguageFile(file: string): boolean {
  return file.includes('.') && OTHER_LANGUAGES.has(file.slice(file.lastIndexOf('.') + 1));
}

export function isOtherLanguageManifest(file: string): boolean {
  return /(?:^|\/)(?:(?:Cargo|pyproject)\.toml|go\.(?:mod|work)|setup\.cfg|requirements\.txt|buf(?:\.work)?\.yaml)$/.test(
    file,
  );
}

export function isDocumentFile(file: string): boolean {
  return /\.(?:mdx?|markdown|rst|adoc|txt|html)$/i.test(file);
}

/** A test, a benchmark, or something that only they use. */
export function isTestFile(file: string): boolean {
  return (
    /\.(?:test|spec|bench|benchmark|stories|cy|e2e)(?:-d)?\.[^./]+$/.test(file) ||
    /(?:^|\/)(?:tests?|e2e|__(?:tests|mocks|fixtures|snapshots)__)\//.test(file) ||
    /(?:^|\/)(?:test|(?:vitest|jest|test)[.-]setup|setup-?[tT]ests)\.[^./]+$/.test(file)
  );
}

/** `vite.config.ts`, `.eslintrc.cjs`, anything in `.storybook/`. Not `src/app.config.ts`, which is code. */
export function isConfigFile(file: string): boolean {
  const named = /[^/]\.(?:config|conf|workspace)\.(?:[^/]+\.)?[^./]+$/.test(file);
  return /(?:^|\/)\./.test(file) || (named && !/(?:^|\/)(?:src|lib)\//.test(file));
}

export function isCompilerConfig(file: string): boolean {
  return /(?:^|\/)[jt]sconfig\.json$/.test(file);
}

export function isDeclarationFile(file: string): boolean {
  return /\.d\.(?:[^./]+\.)?[cm]?ts$/.test(file);
}

export function isSourceFile(file: string): boolean {
  return isCodeFile(file) && !isTestFile(file) && !isConfigFile(file) && !isDeclarationFile(file);
}
