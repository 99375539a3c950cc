import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import type { RunOutcome } from '../../shared/protocol';
import { eventually, execute, open, root, write } from './driving';
import { click, closeEditors, gapsIn, lensesAt, lineOf, titlesAt } from './lenses';

describe('the extension', () => {
  afterEach(closeEditors);

  it('starts when a source file opens, and offers a lens above each function', async () => {
    const { document } = await open('src/shipping.ts');
    await eventually(async () => {
      assert.deepEqual(await titlesAt(document, 'function shippingCost'), ['Find gaps']);
      assert.deepEqual(await titlesAt(document, 'function deliveryDays'), ['Find gaps']);
    });
  });

  it('registers every command that it contributes', async () => {
    const { contributes } = vscode.extensions.getExtension('ts-oracle.ts-oracle')!.packageJSON;
    const registered = await vscode.commands.getCommands();
    for (const { command } of contributes.commands) assert.ok(registered.includes(command), command);
  });

  it('shows survivors as lenses and problems after a click on the lens', async () => {
    const { document } = await open('src/shipping.ts');
    const outcome = await click<RunOutcome>(document, 'function shippingCost');
    assert.equal(outcome.status, 'done');
    assert.match(
      (await titlesAt(document, 'function shippingCost'))[0]!,
      /^\d+ gaps · \d+ of \d+ mutants detected/,
    );
    assert.match(
      (await titlesAt(document, '>= FREE_FROM'))[0]!,
      /^shippingCost\(\{ subtotal: 5000, .*\) is 0, but 390 with > · Add test$/,
    );
    assert.deepEqual(await titlesAt(document, 'function deliveryDays'), ['Find gaps']);
    await eventually(() => {
      const problem = gapsIn(document.uri).find(({ message }) => message.includes('>= → >'));
      assert.equal(problem?.severity, vscode.DiagnosticSeverity.Information);
      assert.equal(problem.range.start.line, lineOf(document, '>= FREE_FROM'));
    });
  });

  it('judges the function at the cursor, and opens the diff and the owning test of its survivor', async () => {
    const editor = await open('src/pricing.ts');
    const line = lineOf(editor.document, '< coupon.minimumSpend');
    editor.selection = new vscode.Selection(line, 4, line, 4);
    await execute('ts-oracle.findGapsInFunction');
    const [lens] = await lensesAt(editor.document, '< coupon.minimumSpend');
    await execute('ts-oracle.showGap', ...lens!.arguments!);

    await eventually(async () => {
      const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
      assert.ok(input instanceof vscode.TabInputTextDiff);
      const text = editor.document.getText();
      assert.equal((await vscode.workspace.openTextDocument(input.original)).getText(), text);
      assert.equal(
        (await vscode.workspace.openTextDocument(input.modified)).getText(),
        text.replace('< coupon.minimumSpend', '<= coupon.minimumSpend'),
      );
    });
    await execute('workbench.action.closeQuickOpen');
    await execute('ts-oracle.openOwner', ...lens!.arguments!);
    await eventually(() => {
      const { document, selection } = vscode.window.activeTextEditor!;
      assert.equal(vscode.workspace.asRelativePath(document.uri), 'test/pricing.test.ts');
      assert.match(document.getText(selection), /^'.+'$/);
    });
  });

  it('marks an edited function as stale until the edit is undone', async () => {
    const editor = await open('src/cart.ts');
    const { document } = editor;
    await execute('ts-oracle.findGapsInFile');
    const before = await titlesAt(document, '  add(');
    const other = await titlesAt(document, '  subtotal()');

    await editor.edit((edit) =>
      edit.insert(new vscode.Position(lineOf(document, '  add(') + 1, 0), 'void 0;\n'),
    );
    assert.match((await titlesAt(document, '  add('))[0]!, /^Stale/);
    assert.match((await titlesAt(document, '> MAX_QUANTITY'))[0]!, /^stale · cart.add\(tea, 99\)/);
    assert.deepEqual(await titlesAt(document, '  subtotal()'), other);

    await execute('workbench.action.files.revert');
    await eventually(async () => assert.deepEqual(await titlesAt(document, '  add('), before));
  });

  it('saves before a run, and drops the lens of a gap that a new test closes', async () => {
    const source = (await open('src/pricing.ts')).document;
    await click(source, 'function couponDiscount');
    assert.deepEqual(await titlesAt(source, '< coupon.minimumSpend'), [
      'couponDiscount(2000, { percent: 10, minimumSpend: 2000 }) is 200, but 0 with <= · Add test',
    ]);
    const tests = await open('test/pricing.test.ts');
    const boundary = "it('at the minimum', () => expect(couponDiscount(2000, coupon)).toBe(200));\n";
    await tests.edit((edit) =>
      edit.insert(new vscode.Position(lineOf(tests.document, 'takes its share'), 0), boundary),
    );

    await click(source, 'function couponDiscount');
    assert.equal(tests.document.isDirty, false);
    assert.match((await titlesAt(source, 'function couponDiscount'))[0]!, /^No gaps/);
    assert.deepEqual(await titlesAt(source, '< coupon.minimumSpend'), []);
  });

  it('notices a test that changes outside the editor', async () => {
    const { document } = await open('src/shipping.ts');
    await click(document, 'function shippingCost');
    const test = vscode.Uri.joinPath(root, 'test/shipping.test.ts');
    await vscode.workspace.fs.writeFile(
      test,
      Buffer.concat([await vscode.workspace.fs.readFile(test), Buffer.from('\n')]),
    );
    await eventually(async () => {
      assert.match(
        (await titlesAt(document, 'function shippingCost'))[0]!,
        /^Stale: test\/shipping.test.ts changed/,
      );
    });
  });

  it('keeps code that looks like an icon as text', async () => {
    await write(
      'src/find.ts',
      'export const find = ($: any, zap: string) => {\n  $(zap);\n  return 1;\n};\n',
    );
    await write(
      'test/find.test.ts',
      "import { expect, it } from 'vitest';\nimport { find } from '../src/find';\nit('finds', () => expect(find(String, '')).toBe(1));\n",
    );
    const { document } = await open('src/find.ts');
    await execute('ts-oracle.findGapsInFile');
    assert.match((await titlesAt(document, '$(zap)'))[0]!, /\$\u200B\(zap\)/);
  });

  it('stops a run', async () => {
    const run = execute<RunOutcome[]>('ts-oracle.findGapsInWorkspace');
    const stopping = setInterval(() => void execute('ts-oracle.stop'), 100);
    const [outcome] = await run.finally(() => clearInterval(stopping));
    assert.equal(outcome?.status, 'stopped');
  });

  it('finds the gaps of the workspace, previews the report, and has them again after a restart', async () => {
    const [outcome] = await execute<RunOutcome[]>('ts-oracle.findGapsInWorkspace');
    assert.equal(outcome?.status, 'done');
    await execute('ts-oracle.showGapReport');
    await eventually(() =>
      assert.match(vscode.window.tabGroups.activeTabGroup.activeTab!.label, /Preview.*summary\.md/),
    );

    await execute('ts-oracle.restart');
    const shipping = vscode.Uri.joinPath(root, 'src/shipping.ts');
    await eventually(() =>
      assert.deepEqual(
        new Set(gapsIn(shipping).map(({ code }) => code)),
        new Set(['not-infected', 'not-judged', 'unreached']),
      ),
    );
  });

  it('has an off switch for lenses and one for diagnostics', async () => {
    const { document } = await open('src/shipping.ts');
    await click(document, 'function shippingCost');
    const configure = (key: string, value?: boolean) =>
      vscode.workspace
        .getConfiguration('tsOracle.gaps')
        .update(key, value, vscode.ConfigurationTarget.Global);

    await configure('codeLens', false);
    await eventually(async () => assert.deepEqual(await titlesAt(document, 'function shippingCost'), []));
    assert.notDeepEqual(gapsIn(document.uri), []);
    await configure('diagnostics', false);
    await eventually(() => assert.deepEqual(gapsIn(document.uri), []));
    await configure('codeLens');
    await configure('diagnostics');
  });

  it('shows what the doctor detected', async () => {
    await execute('ts-oracle.doctor');
    await eventually(() =>
      assert.match(vscode.window.tabGroups.activeTabGroup.activeTab!.label, /^Preview .*Doctor/),
    );
    const page = await vscode.workspace.openTextDocument(vscode.Uri.parse('ts-oracle:/TS Oracle Doctor.md'));
    assert.match(page.getText(), /✓ \*\*Gaps:\*\* vitest/);
  });

  it('checks ts-oracle.json against its schema, and allows comments there', async () => {
    await write('docs/ts-oracle.json', '// A comment\n{ "gaps": { "wrokers": 2, }, }\n');
    const { document } = await open('docs/ts-oracle.json');
    await eventually(() => {
      const messages = vscode.languages.getDiagnostics(document.uri).map(({ message }) => message);
      assert.deepEqual(messages, ['Property wrokers is not allowed.']);
    });
  });
});
