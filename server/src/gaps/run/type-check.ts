import { isCodeFile, isDeclarationFile, isTestFile, isTypeScriptFile } from '../../files';
import { applyEdits, digest, type Range } from '../../text';
import type { Tree } from '../cache/tree';
import type { VerdictCache } from '../cache/verdict-cache';
import type { Mutant } from '../model';

interface CompilerError {
  code: number;
  message: string;
  range?: Range;
}

/** The project's own compiler. */
export interface Compiler {
  /** The errors in a file if it had this text. Nothing is written. */
  errorsIn: (file: string, text: string) => Promise<CompilerError[]>;
  /** The absolute paths that the compilers of these files have read or looked for. */
  inputsOf: (files: string[]) => Promise<string[]>;
}

interface TypeCheckOptions {
  compiler: Compiler;
  cache: VerdictCache;
  tree: Tree;
  usesCache: boolean;
  /** Called for the first failure of the compiler only. */
  onFailure: (failure: unknown) => void;
}

/** A forced condition stands for any wrong one, most of which would compile. */
const NEVER_CHECKED = new Set(['condition', 'loop']);

/** Unused names, labels, operands and suppressions, and unreachable code: whoever made the mistake would remove those too. */
const LEFT_OVER_CODE = new Set([2578, 2695, 6133, 6138, 6192, 6196, 6198, 6199, 6205, 7027, 7028]);

/** Finds the survivors that the compiler would reject, one at a time. One that it cannot answer for stays a survivor. */
export class TypeCheck {
  /** The errors of each file that the compiler was asked about, with no mutant. */
  private readonly unmutated = new Map<string, CompilerError[]>();
  private readonly answered = new Set<string>();
  private projectKey?: string;
  private hasFailed = false;
  private queue = Promise.resolve();

  constructor(private readonly options: TypeCheckOptions) {}

  /** Calls back with the error that the mutant adds, if there is one. */
  add(mutant: Mutant, source: string, onAnswer: (error?: string) => void): void {
    this.queue = this.queue.then(async () => {
      const error = await this.answer(mutant, source).catch((failure: unknown) => {
        if (!this.hasFailed) this.options.onFailure(failure);
        this.hasFailed = true;
        return undefined;
      });
      onAnswer(error);
    });
  }

  idle(): Promise<void> {
    return this.queue;
  }

  /** Records which files the answers depend on. If the compiler cannot say, the next run asks it again. */
  async finish(): Promise<void> {
    const { compiler, cache, tree } = this.options;
    await this.queue;
    const files = [...this.answered];
    const looked = files.length > 0 && (await compiler.inputsOf(files).catch(() => undefined));
    if (looked) await cache.keepCompilerInputs(files, looked, tree);
  }

  private async answer(mutant: Mutant, source: string): Promise<string | undefined> {
    if (NEVER_CHECKED.has(mutant.operator)) return undefined;
    const { compiler, cache, tree, usesCache } = this.options;
    const { file, span, replacement } = mutant;
    const project = (this.projectKey ??= await projectKeyOf(tree, cache));
    const cached = usesCache && cache.compiledIn(project, mutant);
    if (cached) return cached.error;
    const before = this.unmutated.get(file) ?? (await compiler.errorsIn(file, source));
    this.unmutated.set(file, before);
    const added = addedError(
      before,
      await compiler.errorsIn(file, applyEdits(source, [{ ...span, text: replacement }])),
    );
    const error = added && `TS${added.code}: ${added.message}`;
    cache.keepCompiled(project, mutant, error);
    this.answered.add(file);
    return error;
  }
}

/** Goes by the count of each code, as a mutant can change the wording of an error that was there before. */
export function addedError(before: CompilerError[], after: CompilerError[]): CompilerError | undefined {
  const countIn = (errors: CompilerError[], code: number): number =>
    errors.filter((other) => other.code === code).length;
  const added = after.filter(
    ({ code }) => !LEFT_OVER_CODE.has(code) && countIn(after, code) > countIn(before, code),
  );
  return added.find(({ message }) => !before.some((other) => other.message === message)) ?? added[0];
}

/** A digest of all that the compiler's answers depend on. */
async function projectKeyOf(tree: Tree, cache: VerdictCache): Promise<string> {
  const read = [...tree.listed].filter(
    (file) =>
      (isCodeFile(file) || /\.(?:json|ya?ml|lock)$/.test(file)) &&
      (!isTestFile(file) || isDeclarationFile(file)),
  );
  // An `include` can take in a new file that git ignores.
  const ignored = [...tree.names].filter((file) => !tree.listed.has(file) && isTypeScriptFile(file));
  const parts = [
    [...(await tree.disk.digestsOf(read))],
    ignored.toSorted(),
    [...tree.links].map(String).toSorted(),
  ];
  return digest(JSON.stringify([parts, await cache.compilerKey(tree)]));
}
