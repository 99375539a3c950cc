import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import * as vscode from 'vscode';
import type { ExtensionApi } from '../src/extension';
import {
  append,
  completionsAt,
  eventually,
  execute,
  hoversAt,
  labelOf,
  linesOf,
  open,
  oursWhile,
  root,
  shows,
  typeDiagnostics,
  withSetting,
  write,
} from './driving';
import { closeEditors } from './lenses';

const extension = vscode.extensions.getExtension('ts-oracle.ts-oracle')!;

const WELCOME = 'src/cells/newsletter/welcome.ts';
/** A package on TypeScript 5.0, which lacks `NoInfer`. The editor's own compiler has it. */
const OLD = 'old';
const OURS_ALONE = 'export type Same = NoInfer<string>;\n';
const SHARED = "export const size: number = 'large';\n";

describe('types, beside the built-in TypeScript support', () => {
  before(async () => {
    const toolchain = path.join(extension.extensionPath, 'server/test/toolchains/typescript-5.0/index.js');
    const compiler = path.dirname(createRequire(toolchain).resolve('typescript/package.json'));
    mkdirSync(path.join(root.fsPath, OLD, 'node_modules'), { recursive: true });
    symlinkSync(compiler, path.join(root.fsPath, OLD, 'node_modules/typescript'), 'junction');
    await write(
      `${OLD}/tsconfig.json`,
      '{ "compilerOptions": { "strict": true, "lib": ["es2022"], "types": [] } }',
    );
  });

  afterEach(closeEditors);

  after(() => rmSync(path.join(root.fsPath, OLD), { recursive: true }));

  it('lists the findings of a file, each with a link to its rule', async () => {
    const { document } = await open(WELCOME);
    await shows(document, ['cell/isolation', 'unsafe/any-value', 'unsafe/forged-brand']);
    for (const { code } of typeDiagnostics(document)) {
      assert.ok(typeof code === 'object');
      const page = await vscode.workspace.openTextDocument(code.target.with({ fragment: '' }));
      assert.equal(page.lineAt(Number(code.target.fragment.slice(1)) - 1).text, `## ${code.value}`);
    }
  });

  it('follows typing, and changes any to unknown with a quick fix', async () => {
    const editor = await create('fix.ts', 'export {};\n');
    await append(editor, 'export let saved: any;\n');
    await shows(editor.document, ['unsafe/any']);
    const at = new vscode.Range(1, 19, 1, 19);
    const actions = await execute<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      editor.document.uri,
      at,
    );
    await vscode.workspace.applyEdit(actions.find(({ title }) => title.includes('unknown'))!.edit!);
    assert.equal(editor.document.lineAt(1).text, 'export let saved: unknown;');
    await shows(editor.document, []);
  });

  it("shows an error that both find once, and one that only the project's compiler finds, and neither flickers", async () => {
    const editor = await create('both.ts', SHARED);
    const seen = await oursWhile(editor.document, async () => {
      await shows(editor.document, ['ts 2322']);
      await append(editor, OURS_ALONE);
      await shows(editor.document, ['2304', 'ts 2322']);
      // Moves both, and adds another that both find.
      await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), SHARED.replace('size', 'other')));
      await eventually(() => assert.deepEqual(linesOf(editor.document), [0, 1, 2]));
    });
    assert.deepEqual(seen, ['', '2304']);
  });

  it('does not show an error for a moment when an edit to another file ends it', async () => {
    const library = await create('library.ts', "export const value = 'large';\n");
    const imports = "import { value } from './library';\nexport const size: number = value;\n";
    const { document } = await create('user.ts', imports + OURS_ALONE, vscode.ViewColumn.Two);
    const seen = await oursWhile(document, async () => {
      await shows(document, ['2304', 'ts 2322']);
      await library.edit((edit) => edit.replace(library.document.lineAt(0).range, 'export const value = 1;'));
      await shows(document, ['2304']);
      // This one appears only after the wait that a wrong one would have had.
      await append(
        await vscode.window.showTextDocument(document, vscode.ViewColumn.Two),
        'type B = NoInfer<1>;\n',
      );
      await shows(document, ['2304', '2304']);
    });
    assert.deepEqual(seen, ['', '2304', '2304,2304']);
  });

  it('takes over an error when the built-in support stops showing it, and hands it back', async () => {
    const { document } = await create('over.ts', SHARED + OURS_ALONE);
    await shows(document, ['2304', 'ts 2322']);
    await withSetting('typescript.validate.enable', false, () => shows(document, ['2304', '2322']));
    await shows(document, ['2304', 'ts 2322']);
  });

  it("adds only the brand's part to a hover", async () => {
    const { document } = await open(WELCOME);
    await eventually(async () => {
      const hovers = await hoversAt(document, 'to: Email');
      assert.equal(hovers.filter((text) => text.includes('Letter.to: Email')).length, 1);
      assert.match(
        hovers.find((text) => text.startsWith('**Brand**'))!,
        /^\*\*Brand\*\* `Email` of `string`.*email\.ts#L4,\d+\).*\[`isEmail`\].*\[`parseEmail`\]/s,
      );
    });
    assert.equal((await hoversAt(document, 'greeting: string')).length, 1);
  });

  it("repeats only the unsafe completions, each right below the built-in support's entry", async () => {
    const members = 'extra?: any; load(): Promise<any>; loadName(): string; safe: unknown';
    const { document } = await create(
      'list.ts',
      `declare const store: { ${members} };\nstore.safe;\nexport {};\n`,
    );
    await eventually(async () => {
      const items = await completionsAt(document, 'safe;');
      assert.deepEqual(items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Snippet).map(labelOf), [
        'extra?',
        'extra? ⚠ unsafe: is any',
        'load',
        'load ⚠ unsafe: returns a promise of any',
        'loadName',
        'safe',
      ]);
      assert.ok(items.every(({ preselect }) => !preselect));
    });
  });

  it("has a repeat matched as the built-in support's entry is, so that it never ranks higher", async () => {
    const uses = ['sure.‸;', 'sure.lo‸;', 'sure.‸load;', 'sure?.‸;', 'maybe.‸;', 'maybe.lo‸;', 'lo‸;'];
    const declared = 'declare const load: any, sure: { load: any }, maybe: { load: any } | undefined;';
    const { document } = await create(
      'ranks.ts',
      [...uses, declared, 'export {};'].join('\n').replaceAll('‸', ''),
    );
    for (const [line, use] of uses.entries()) {
      await eventually(async () => {
        const at = new vscode.Position(line, use.indexOf('‸'));
        const { items } = await execute<vscode.CompletionList>(
          'vscode.executeCompletionItemProvider',
          document.uri,
          at,
        );
        const [theirs, ours] = ['load', 'load ⚠ unsafe: is any'].map((label) => {
          const { range, sortText, filterText = 'load' } = items.find((item) => labelOf(item) === label)!;
          const { start } = range instanceof vscode.Range ? range : range!.inserting;
          return [use, start.character, sortText, filterText];
        });
        assert.deepEqual(ours, theirs);
      });
    }
  });

  it('has an off switch for each feature', async () => {
    const { document } = await create('off.ts', `${OURS_ALONE}export let saved: any;\n`);
    await shows(document, ['2304', 'unsafe/any']);
    await withSetting('tsOracle.types.findings', false, () => shows(document, ['2304']));
    await withSetting('tsOracle.types.diagnostics', false, () => shows(document, ['unsafe/any']));

    const welcome = (await open(WELCOME)).document;
    const has = (texts: string[], word: string) => texts.some((text) => text.includes(word));
    const offered = (hover: boolean, completion: boolean) =>
      eventually(async () => {
        assert.equal(has(await hoversAt(welcome, 'to: Email'), 'Brand'), hover);
        assert.equal(has((await completionsAt(welcome, 'load()')).map(labelOf), 'unsafe'), completion);
      });
    await withSetting('tsOracle.types.hover', false, () => offered(false, true));
    await withSetting('tsOracle.types.completions', false, () => offered(true, false));
  });

  it('names the compiler and the config of the current file in the status bar', async () => {
    const { compilerItemText } = (await extension.activate()) as ExtensionApi;
    const reads = (text: RegExp) => eventually(() => assert.match(compilerItemText() ?? 'hidden', text));
    await open(WELCOME);
    await reads(/^TS 7\.1\.\d+ · tsconfig\.json$/);
    await create('named.ts', 'export {};\n');
    await reads(/^TS 5\.0\.\d+ · old\/tsconfig\.json$/);
    await write(`${OLD}/tsconfig.json`, '{ "compilerOptions": { "strcit": true } }');
    await reads(/^\$\(warning\) TS 5\.0/);
    await open('package.json');
    await reads(/^hidden$/);
    const { document } = await open(WELCOME);
    await reads(/^TS 7/);
    const plain = await vscode.languages.setTextDocumentLanguage(document, 'plaintext');
    await reads(/^hidden$/);
    await vscode.languages.setTextDocumentLanguage(plain, 'typescript');
    await reads(/^TS 7/);
  });
});

async function create(name: string, text: string, viewColumn?: vscode.ViewColumn) {
  await write(`${OLD}/${name}`, text);
  return open(`${OLD}/${name}`, viewColumn);
}
