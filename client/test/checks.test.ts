import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { CheckOutcome } from '../../shared/protocol';
import {
  append,
  eventually,
  execute,
  open,
  root,
  shows,
  typeDiagnostics,
  withSetting,
  write,
} from './driving';
import { closeEditors } from './lenses';

const NEW_FILE = 'src/coupons.ts';

function git(...args: string[]) {
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
    cwd: root.fsPath,
  });
}

describe('checks', () => {
  before(() => {
    git('init', '--quiet');
    git('add', 'src', 'test', '*.json');
    git('commit', '--quiet', '--no-gpg-sign', '-m', 'All that there was');
  });

  afterEach(closeEditors);

  after(() => {
    for (const made of ['.git', NEW_FILE])
      rmSync(path.join(root.fsPath, made), { recursive: true, force: true });
  });

  it('warns of what unsaved text introduces, and can hide what was there', async () => {
    const editor = await open('src/cells/newsletter/welcome.ts');
    await append(editor, "import './index';\n");
    const { Hint, Warning } = vscode.DiagnosticSeverity;
    const severities = () => typeDiagnostics(editor.document).map(({ severity }) => severity);
    await eventually(() => assert.deepEqual(severities(), [Hint, Hint, Hint, Warning]));
    await withSetting('tsOracle.checks.inherited', false, () => shows(editor.document, ['graph/cycle']));
  });

  it("shows a syntax error in a saved Python file only while that language's extension shows none", async () => {
    const uri = vscode.Uri.joinPath(root, 'tool.py');
    const sources = () =>
      vscode.languages.getDiagnostics(uri).map(({ source }) => (source === 'python' ? 'theirs' : 'ours'));
    const theirs = vscode.languages.createDiagnosticCollection('python');
    await open('src/shipping.ts');
    await write('tool.py', 'def total(:\n    pass\n');
    await eventually(() => assert.deepEqual(sources(), ['ours']));
    theirs.set(uri, [
      Object.assign(new vscode.Diagnostic(new vscode.Range(0, 9, 0, 10), 'Not closed'), { source: 'python' }),
    ]);
    await eventually(() => assert.deepEqual(sources(), ['theirs']));
    theirs.dispose();
    await eventually(() => assert.deepEqual(sources(), ['ours']));
    await vscode.workspace.fs.delete(uri);
    await eventually(() => assert.deepEqual(sources(), []));
  });

  it('lists the findings of files that are not open, until a commit takes them in', async () => {
    await write(NEW_FILE, 'export const redeem = (coupon: any) => Boolean(coupon);\n');
    const found = () => vscode.languages.getDiagnostics(vscode.Uri.joinPath(root, NEW_FILE)).length;
    const [outcome] = await execute<CheckOutcome[]>('ts-oracle.checkChanges');
    assert.deepEqual(outcome, {
      status: 'findings',
      findings: 1,
      summary: '1 finding introduced; 1 file checked.',
    });
    await eventually(() => assert.equal(found(), 1));
    git('add', NEW_FILE);
    git('commit', '--quiet', '--no-gpg-sign', '-m', 'Coupons');
    await eventually(() => assert.equal(found(), 0));
  });
});
