import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import type { ExtensionApi } from '../src/extension';
import { append, eventually, execute, open } from './driving';
import { closeEditors, titlesAt } from './lenses';

const AT_THE_LIMIT = `
it('is free from the limit on', () => {
  expect(shippingCost({ subtotal: 5000, grams: 300, zone: 'domestic' })).toBe(0);
});
`;

function switchShows(text: string) {
  const { liveText } = vscode.extensions.getExtension<ExtensionApi>('ts-oracle.ts-oracle')!.exports;
  return eventually(() => assert.equal(liveText(), text));
}

describe('live runs in the editor', () => {
  afterEach(closeEditors);

  after(async () => {
    await vscode.workspace
      .getConfiguration()
      .update('tsOracle.gaps.live', false, vscode.ConfigurationTarget.Global);
  });

  it('take a lens away when its test is saved, and bring it back when that test is deleted', async () => {
    const { document } = await open('src/shipping.ts');
    const boundary = async () => (await titlesAt(document, '>= FREE_FROM')).join();
    await execute('ts-oracle.findGapsInFile');
    assert.match(await boundary(), / with > /);
    await switchShows('$(eye-closed) Live off');

    await execute('ts-oracle.toggleLive');
    await switchShows('$(eye) Live');
    const tests = await open('test/shipping.test.ts', vscode.ViewColumn.Beside);
    await append(tests, AT_THE_LIMIT);
    await tests.document.save();
    await eventually(async () => assert.doesNotMatch(await boundary(), />= → >| with > /));

    await execute('undo');
    await tests.document.save();
    await eventually(async () => assert.match(await boundary(), /^shippingCost.* with > /));
  });
});
