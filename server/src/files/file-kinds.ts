// What a file is, by its root-relative path alone.

export function isCodeFile(file: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/.test(file);
}

export function isTypeScriptFile(file: string): boolean {
  return /\.(?:[cm]?ts|tsx)$/.test(file);
}

const OTHER_LANGUAGES = new Set(
  [
    'vue svelte astro marko gjs gts coffee res elm py pyi rb php go rs java kt kts scala swift dart cs fs',
    'c cc cpp cxx h hpp m mm zig lua pl ex exs erl hs clj sh bash ps1 sql sol',
  ].flatMap((extensions) => extensions.split(' ')),
);

/** Source code in a language that no rule reads. */
export function isOtherLanguageFile(file: string): boolean {
  return file.includes('.') && OTHER_LANGUAGES.has(file.slice(file.lastIndexOf('.') + 1));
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
