import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import type { RunOutcome } from '../../shared/protocol';
import type { ExtensionApi } from '../src/extension';
import { append, eventually, execute, hoversAt, open, root, write } from './driving';
import { click, closeEditors, lineOf, titlesAt } from './lenses';

describe('a gap in the editor', () => {
  let document: vscode.TextDocument;
  const itemsOf = (parent?: vscode.TreeItem) =>
    vscode.extensions.getExtension<ExtensionApi>('ts-oracle.ts-oracle')!.exports.gapsView.getChildren(parent);
  const gapItem = async (label: string) => {
    const file = (await itemsOf()).find(({ resourceUri }) => resourceUri?.path === document.uri.path);
    const gaps = (await Promise.all((await itemsOf(file)).map(itemsOf))).flat();
    return gaps.find((item) => item.label === label)!;
  };

  before(async () => {
    ({ document } = await open('src/shipping.ts'));
    await execute('ts-oracle.findGapsInFile');
  });
  beforeEach(async () => ({ document } = await open('src/shipping.ts')));
  afterEach(closeEditors);

  it('has its evidence in the hover', async () => {
    assert.match((await hoversAt(document, 'ceil')).join(), /Without the change: `840`\n- With it: `690`/);
  });

  it('opens the loose assertion from its code action', async () => {
    const at = document.positionAt(document.getText().indexOf('ceil'));
    const actions = await execute<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      document.uri,
      new vscode.Range(at, at),
    );
    const { command } = actions.find(({ title }) => title === 'Open the assertion')!;
    await execute(command!.command, ...command!.arguments!);
    await eventually(() => {
      const { document: test, selection } = vscode.window.activeTextEditor!;
      assert.match(test.lineAt(selection.start).text.slice(selection.start.character), /^toBeGreaterThan/);
    });
  });

  it('is in the view under its file and function, most worth closing first', async () => {
    const file = (await itemsOf()).find(({ resourceUri }) => resourceUri?.path === document.uri.path);
    const [first] = await itemsOf(file);
    assert.equal(first?.label, 'shippingCost');
    const { command } = await gapItem('not judged: ceil → floor');
    await execute(command!.command, ...command!.arguments!);
    assert.equal(vscode.window.activeTextEditor?.selection.start.line, lineOf(document, 'ceil'));
  });

  it("is copied as a prompt, and shown as a diff, by the view's buttons", async () => {
    const item = await gapItem('not judged: ceil → floor');
    await execute('ts-oracle.copyPrompt', item);
    assert.match(await vscode.env.clipboard.readText(), /^Close this gap[^]*\+ .*Math\.floor/);
    await execute('ts-oracle.showDiff', item);
    await eventually(() =>
      assert.match(vscode.window.tabGroups.activeTabGroup.activeTab!.label, /ceil → floor/),
    );
  });

  it('is accepted with a reason, and is back when the config no longer has it', async () => {
    const config = vscode.Uri.joinPath(root, 'ts-oracle.json');
    const configText = async () => (await vscode.workspace.fs.readFile(config)).toString();
    const before = await configText();
    await execute('ts-oracle.acceptGap', await gapItem('not judged: ceil → floor'), undefined, 'By weight.');
    assert.match(await configText(), /"change": "ceil → floor", "reason": "By weight."/);
    assert.deepEqual(await titlesAt(document, 'ceil'), []);
    assert.match((await titlesAt(document, 'function shippingCost'))[0]!, / · 1 accepted · /);
    await write('ts-oracle.json', before);
    await eventually(async () => assert.match((await titlesAt(document, 'ceil')).join(), / with floor /));
  });

  it('is closed from its lens: a diff first, then a saved test that one undo takes back', async () => {
    const tests = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(root, 'test/shipping.test.ts'));
    const before = tests.getText();
    await click(document, '>= FREE_FROM');
    const { input } = vscode.window.tabGroups.activeTabGroup.activeTab!;
    assert.ok(input instanceof vscode.TabInputTextDiff);
    const proposed = (await vscode.workspace.openTextDocument(input.modified)).getText();
    assert.match(proposed, /it\('returns 0 when order.subtotal equals FREE_FROM'/);
    assert.equal(tests.getText(), before);

    assert.equal(await execute('ts-oracle.addTests'), true);
    assert.deepEqual([tests.getText(), tests.isDirty], [proposed, false]);
    assert.doesNotMatch((await titlesAt(document, '>= FREE_FROM')).join(), /stale| with > /);
    await execute('undo');
    await eventually(() => assert.equal(tests.getText(), before));
    await tests.save();
  });

  it('gets no test into a file that was edited after the diff was shown', async () => {
    await execute('ts-oracle.closeGapsInFile');
    const tests = await open('test/shipping.test.ts');
    await append(tests, '// typing');
    const typed = tests.document.getText();
    assert.equal(await execute('ts-oracle.addTests'), false);
    assert.equal(tests.document.getText(), typed);
    await execute('ts-oracle.discardTests');
  });

  it('is gone when it is judged again after its directive was followed', async () => {
    const item = await gapItem('not judged: ceil → floor');
    const tests = await open('test/shipping.test.ts');
    const loose = tests.document.lineAt(lineOf(tests.document, 'toBeGreaterThan'));
    await tests.edit((edit) =>
      edit.replace(loose.range, loose.text.replace(/toBeGreaterThan\(.*\)/, 'toBe(840)')),
    );
    assert.equal((await execute<RunOutcome>('ts-oracle.judgeAgain', item)).status, 'done');
    assert.deepEqual(await titlesAt(document, 'ceil'), []);
    assert.equal(await gapItem('not judged: ceil → floor'), undefined);
  });
});
