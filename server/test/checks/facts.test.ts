import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createOnigScanner, createOnigString, loadWASM } from 'vscode-oniguruma';
import { parseRawGrammar, Registry } from 'vscode-textmate';
import { contributes } from '../../../package.json';
import { factsOf, markersIn } from '../../src/checks';
import { IndexedSource } from '../../src/checks/file/indexed-source';
import { parseSource } from '../../src/syntax';
import { REPOSITORY } from '../support/project';

const index = (text: string) => new IndexedSource(parseSource('a.test.ts', text));

describe('the facts of a file', () => {
  it('are its size, escapes, imports and items, with no exemptions', () => {
    const facts = factsOf(
      index(`import { a } from './a';
        /** @example total(1) */
        export function total(n: 1): any;
        export function total(n: number) { return a! as 1; }
        // @ts-expect-error: too wide
        const { b, c: [d = 1] } = require('b');
        export { d };
        export default class {}
        interface I {}\n`),
    );
    assert.deepEqual(
      facts.map((fact) => Object.values(fact).map(String).join(' ')),
      [
        'file_metrics 9',
        'ts_unsafe any 3 null',
        'ts_unsafe cast 4 null',
        'ts_unsafe non-null 4 null',
        'ts_unsafe ts-expect-error 5 too wide',
        'import ./a 1',
        'import b 6',
        'item function total 3 true true',
        'item const b 6 false false',
        'item const d 6 true false',
        'item class default 8 true false',
        'item interface I 9 false false',
      ],
    );
  });
});

describe('spec markers', () => {
  it('are listed with their symbol and reason', () => {
    const text = `/** @documents spec://shop */
      import 'a';
      /**
       * Adds up.
       * @implements spec://shop/cart#total
       * @deviates spec://shop/cart#round - the bank
       *   rounds down
       *
       * More prose.
       * @implements {Shape}
       */
      export const total = () => 1;
      @sealed class Cart {
        /** @verifies spec://shop#a @informs spec://shop#b*/
        add() {}
        /** @informs spec://shop#last */
      }
      /** @implements spec://shop#line */
      export interface Line {}`;
    for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
      assert.deepEqual(
        markersIn(index(saved)).map(({ tag, uri, reason, symbol, line }) => [line, tag, uri, symbol, reason]),
        [
          [1, 'documents', 'spec://shop', null, null],
          [5, 'implements', 'spec://shop/cart#total', 'total', null],
          [6, 'deviates', 'spec://shop/cart#round', 'total', 'the bank rounds down'],
          [14, 'verifies', 'spec://shop#a', 'Cart.add', null],
          [14, 'informs', 'spec://shop#b', 'Cart.add', null],
          [16, 'informs', 'spec://shop#last', null, null],
          [18, 'implements', 'spec://shop#line', 'Line', null],
        ],
      );
    }
  });

  it('are highlighted in doc comments alone', async () => {
    const { path: file, scopeName } = contributes.grammars.find(({ injectTo }) => injectTo)!;
    const host = {
      scopeName: 'source.ts',
      patterns: [{ name: 'comment.block.documentation.ts', begin: '/\\*\\*', end: '\\*/' }],
    };
    await loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
    const registry = new Registry({
      onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
      getInjections: () => [scopeName],
      loadGrammar: async (scope) =>
        parseRawGrammar(
          scope === scopeName ? readFileSync(path.join(REPOSITORY, file), 'utf8') : JSON.stringify(host),
          'grammar.json',
        ),
    });
    const line = '/** @implements {Shape} @verifies spec://shop#a*/ @informs spec://b';
    const { tokens } = (await registry.loadGrammar('source.ts'))!.tokenizeLine(line, null);
    const marked = tokens.filter(({ scopes }) => scopes.at(-1)!.endsWith('spec-marker'));
    assert.deepEqual(
      marked.map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex)),
      ['@', 'verifies', 'spec://shop#a'],
    );
  });
});
