import assert from 'node:assert/strict';
import { headlineOf } from '../../src/checks';
import { checkTexts } from '../support/checks';

type Outcome = 'cycle' | 'nothing' | 'unresolved';
type Case = [file: string, text: string, outcome: Outcome, more?: Record<string, string>];

/** In each case, one file of the project gets a new text. */
function itResolves(project: Record<string, string>, cases: Case[]) {
  for (const [file, text, outcome, more] of cases) {
    it(`${outcome} for ${JSON.stringify(text)} in ${file}${more ? `, with ${Object.keys(more).join(' and ')}` : ''}`, async () => {
      const before = { ...project, ...more };
      const { findings, status } = await checkTexts(before, { ...before, [file]: text });
      assert.deepEqual(
        [status, findings.map(({ rule }) => rule)],
        { cycle: ['findings', ['graph/cycle']], nothing: ['clean', []], unresolved: ['incomplete', []] }[
          outcome
        ],
      );
    });
  }
}

describe('the imports of Python', () => {
  const TAX = 'api/src/shop/rules/tax.py';
  itResolves(
    {
      'api/pyproject.toml': '',
      'api/src/shop/__init__.py': 'from .cart import total\n',
      'api/src/shop/cart.py': 'from .rules.tax import rate\n',
      'api/src/shop/json.py': 'from .rules import tax\n',
      'api/src/shop/money.py': '',
      'api/src/shop/fast.pyi': 'from .rules import tax\n',
      'api/src/shop/rules/__init__.py': '',
      'api/src/shop/views/__init__.py': 'import shop.rules.tax\n',
      'api/src/shop/views/plain.py': '',
      'scripts/run.py': 'import helper\n',
      [TAX]: '',
    },
    [
      [TAX, 'import shop.cart', 'cycle'],
      [TAX, 'import os, shop.cart as c', 'cycle'],
      [TAX, 'from shop.cart import (\n  total as t,\n)', 'cycle'],
      [TAX, 'from .. import money, cart', 'cycle'],
      [TAX, 'from ..cart import *', 'cycle'],
      [TAX, 'from shop import total', 'cycle'],
      [TAX, 'import shop.views.plain', 'cycle'],
      [TAX, 'class A:\n  import shop.cart', 'cycle'],
      [TAX, 'if TYPE_CHECKING:\n  pass\nelse:\n  import shop.cart', 'cycle'],
      [TAX, 'if not TYPE_CHECKING:\n  import shop.cart', 'cycle'],
      [TAX, 'from shop import money\nfrom .. import fast', 'nothing'],
      [TAX, 'import json, requests, shop', 'nothing'],
      [TAX, 'from shop._version import version', 'nothing'],
      [TAX, 'from ._fast import f', 'nothing', { 'api/src/shop/rules/_fast.pyx': '' }],
      [TAX, 'import jwt', 'nothing', { 'worker/setup.py': '', 'worker/jwt.py': 'import shop.rules.tax' }],
      [TAX, 'from .other import a', 'unresolved', { [TAX]: 'from .gone import a' }],
      [TAX, 'if TYPE_CHECKING:\n  import shop.cart', 'nothing'],
      [TAX, 'if typing.TYPE_CHECKING:\n  from ..cart import total', 'nothing'],
      [TAX, 'def rate():\n  import shop.cart', 'nothing'],
      [TAX, 'lazy import shop.cart', 'nothing'],
      [TAX, 'if __name__ == "__main__":\n  import shop.cart', 'nothing'],
      [TAX, '"""\nimport shop.cart\n"""', 'nothing'],
      [TAX, 'try:\n  from ._speedups import a\nexcept ImportError:\n  pass', 'nothing'],
      [TAX, '# ts-oracle-ignore graph/cycle: the build writes it\nfrom .._version import a', 'nothing'],
      [TAX, 'from .gone import a', 'unresolved'],
      [TAX, 'from shop.gone import a', 'unresolved'],
      [TAX, 'from .......gone import a', 'unresolved'],
      [
        'api/tests/redis/test_a.py',
        'from redis.client import Redis',
        'nothing',
        { 'api/tests/redis/__init__.py': '' },
      ],
      ['api/tests/shop/test_a.py', 'import shop.cart', 'nothing', { 'api/tests/shop/__init__.py': '' }],
      ['api/tests/shop/test_a.py', 'import shop.gone', 'unresolved', { 'api/tests/shop/__init__.py': '' }],
      [TAX, 'import redis.client', 'nothing', { 'tests/setup.py': '', 'tests/redis/__init__.py': '' }],
      [
        'api/tests/redis/a.py',
        'from redis import Redis',
        'cycle',
        { 'api/tests/redis/__init__.py': 'from . import a' },
      ],
      [
        'api/tests/redis/a.py',
        'from redis import Redis',
        'nothing',
        {
          'api/tests/redis/__init__.py': 'from . import a',
          'api/pyproject.toml': '[project]\ndependencies = ["Redis[hiredis]>=5"]',
        },
      ],
      ['examples/redis/a.py', 'import redis.asyncio', 'nothing', { 'examples/redis/__init__.py': '' }],
      [
        'app/tasks.py',
        'from celery import task',
        'nothing',
        { 'app/celery.py': 'from app import tasks', 'requirements.txt': '# Jobs\r\ncelery==5\r\n' },
      ],
      [TAX, 'import shop.cart', 'cycle', { 'docs/requirements.txt': 'shop\n' }],
      [TAX, 'from ._fast import f', 'nothing', { 'api/src/shop/rules/_fast.c': '' }],
      ['scripts/helper.py', 'import run', 'cycle'],
      [
        'lib/core/a.py',
        'import core.b',
        'cycle',
        {
          'lib/core/b.py': 'import core.a',
          'pyproject.toml': '[tool.setuptools.packages.find]\nwhere = ["lib"]',
        },
      ],
      [
        TAX,
        'import jobs',
        'cycle',
        { 'worker/setup.py': '', 'worker/jobs/__init__.py': 'import shop.rules.tax' },
      ],
    ],
  );
});

describe('the imports of Go', () => {
  const importing = (path: string, name = 'tax') => `package ${name}\nimport (\n\t"fmt"\n\tx "${path}"\n)\n`;
  const JOBS = {
    'jobs/go.mod': 'module "example.com/jobs" // Ours.\r\n',
    'jobs/a.go': importing('example.com/shop/tax', 'jobs'),
  };
  itResolves(
    {
      'shop/go.mod':
        'module example.com/shop\n\nrequire (\n\texample.com/shop/sdk v1.0.0\n\texample.com/shopping v1.0.0\n)\n',
      'shop/shop.go': importing('example.com/shop/cart', 'shop'),
      'shop/cart/lines.go': 'package cart\n',
      'shop/cart/total.go': importing('example.com/shop/tax', 'cart'),
      'shop/tax/tax.go': 'package tax\n',
    },
    [
      ['shop/tax/new.go', importing('example.com/shop/cart'), 'cycle'],
      ['shop/tax/new.go', importing('example.com/shop'), 'cycle'],
      [
        'shop/tax/new.go',
        importing('example.com/shop/cart'),
        'nothing',
        { 'shop/tax/old.go': importing('example.com/shop/cart') },
      ],
      ['shop/tax/tax_test.go', importing('example.com/shop/cart', 'tax_test'), 'nothing'],
      ['shop/tax/tax.go', importing('example.com/shop/tax'), 'cycle'],
      ['shop/tax/tax_test.go', importing('example.com/shop/tax'), 'cycle'],
      ['shop/tax/tax_test.go', importing('example.com/shop/tax', 'tax_test'), 'nothing'],
      ['shop/tax/new.go', `//go:build ignore\n\n${importing('example.com/shop/tax')}`, 'nothing'],
      ['shop/tax/gen.go', `//go:build ignore\n\n${importing('example.com/shop/cart', 'main')}`, 'nothing'],
      ['shop/tax/new.go', importing('example.com/shop/sdk/client'), 'nothing'],
      ['shop/tax/new.go', importing('example.com/shopping/cart'), 'nothing'],
      ['shop/tax/new.go', importing('example.com/jobs'), 'unresolved', JOBS],
      [
        'shop/tax/new.go',
        importing('example.com/jobs'),
        'nothing',
        { 'shop/go.work': 'use .\nuse ../../jobs\n' },
      ],
      ['shop/tax/gen.go', `//go:build ignore\n\n${importing('example.com/unlisted', 'main')}`, 'nothing'],
      ['shop/tax/new.go', importing('encoding/json'), 'nothing', { 'shop/json/a.go': 'package json\n' }],
      ['shop/tax/new.go', importing('future'), 'nothing'],
      ['shop/go.mod', 'module example.com/store\n', 'unresolved'],
      ['shop/go.mod', 'module example.com/shop/v2\n', 'unresolved'],
      [
        'app/go.mod',
        'module tool\n',
        'unresolved',
        { 'app/go.mod': 'module app\n', 'app/a.go': importing('app/b', 'main'), 'app/b/b.go': 'package b\n' },
      ],
      [
        'shop/tax/new.go',
        importing('example.com/jobs'),
        'cycle',
        { ...JOBS, 'go.work': 'use (\n\t./shop\n\t./jobs\n)\n' },
      ],
      [
        'go.work',
        'use ./shop\nuse ./jobs\n',
        'cycle',
        { ...JOBS, 'shop/tax/new.go': importing('example.com/jobs') },
      ],
      ['shop/tax/new.go', importing('example.com/shop/gone'), 'unresolved'],
      ['loose/a.go', importing('example.com/shop/cart'), 'unresolved'],
    ],
  );
});

describe('the imports of Rust', () => {
  const crate = (name: string, rest = '') => `[package]\nname = "${name}"\n${rest}`;
  const TAX = 'crates/tax/src/lib.rs';
  itResolves(
    {
      'Cargo.toml': '[workspace]\n[workspace.dependencies]\nshop-cart = { path = "crates/cart" }\n',
      'crates/cart/Cargo.toml': crate('shop-cart', '[dependencies]\ntax = { path = "../tax" }'),
      'crates/cart/src/lib.rs': 'use tax::rate;\n',
      'crates/tax/Cargo.toml': crate('tax'),
      'crates/tax/src/zones.rs': 'mod eu;\nuse crate::rate;\nuse super::rates::{self, low::*};\n',
      'crates/tax/src/zones/eu.rs': '',
      'crates/tax/src/rates/mod.rs': '',
      [TAX]: '',
    },
    [
      [TAX, 'mod zones;\nmod rates;\npub use zones::eu::Rate;', 'nothing'],
      [TAX, 'mod zones { mod eu; }', 'nothing'],
      [TAX, '#[path = "zones/eu.rs"]\nmod other;', 'nothing'],
      [TAX, '#[cfg(feature = "a")]\nmod gone;', 'nothing'],
      [TAX, 'use std::fmt;\nuse serde::Serialize;', 'nothing'],
      [TAX, 'mod gone;', 'unresolved'],
      ['crates/tax/src/zones.rs', 'mod us;', 'unresolved'],
      ['crates/tax/src/items.rs', 'mod rates;', 'nothing', { [TAX]: 'include!("items.rs");' }],
      ['crates/tax/src/unix.rs', 'mod rates;', 'nothing', { [TAX]: '#[path = "unix.rs"]\nmod system;' }],
      [TAX, '#[path = "../../../../shared.rs"]\nmod shared;', 'nothing'],
      ['crates/tax/tests/a.rs', 'mod common;', 'nothing', { 'crates/tax/tests/common/mod.rs': '' }],
      ['crates/tax/Cargo.toml', crate('tax', '[dependencies]\nshop-cart.workspace = true'), 'cycle'],
      [
        'crates/tax/Cargo.toml',
        crate('tax', '[target."cfg(unix)".dependencies]\nc = { package = "shop-cart", path = "../cart" }'),
        'cycle',
      ],
      ['crates/tax/Cargo.toml', crate('tax', '[dependencies]\nshop-cart = "1"'), 'nothing'],
      [
        TAX,
        '#[cfg(test)]\nuse shop_cart::Cart;',
        'nothing',
        { 'crates/tax/Cargo.toml': crate('tax', '[dev-dependencies]\nshop-cart.workspace = true') },
      ],
    ],
  );
});

describe('the imports of protobuf', () => {
  const TAX = 'api/shop/v1/tax.proto';
  itResolves({ 'api/shop/v1/cart.proto': 'import "shop/v1/tax.proto";', [TAX]: '' }, [
    [TAX, 'import public "shop/v1/cart.proto";', 'cycle'],
    [TAX, "import 'cart.proto';", 'cycle'],
    [TAX, 'import "shop/v1/tax.proto";', 'cycle', { 'api/buf.yaml': '' }],
    ['shop/a.proto', 'import "shop/a.proto";', 'cycle'],
    ['api/validate/validate.proto', 'import "validate/validate.proto";', 'nothing'],
    [TAX, 'import "v1/tax.proto";', 'nothing', { 'api/buf.yaml': 'deps:\n  - buf.build/acme/money\n' }],
    [TAX, 'import "tax.proto";', 'unresolved'],
    [
      TAX,
      'import "jobs/a.proto";',
      'cycle',
      {
        'buf.yaml': 'modules:\n  - path: api\n  - path: more\n',
        'more/jobs/a.proto': 'import "shop/v1/tax.proto";',
        'old/jobs/a.proto': '',
      },
    ],
    [TAX, '// import "shop/v1/cart.proto";\nimport "google/protobuf/any.proto";', 'nothing'],
    [TAX, 'import "money/v1/a.proto";', 'nothing', { 'api/buf.yaml': 'deps:\n  - buf.build/acme/money\n' }],
    [TAX, 'import "money/v1/a.proto";', 'unresolved'],
    [
      TAX,
      'import "shop/v1/gone.proto";',
      'unresolved',
      { 'api/buf.yaml': 'deps:\n  - buf.build/acme/money\n' },
    ],
  ]);
});

describe('a manifest that does not parse', () => {
  const project = { 'Cargo.toml': '[package]\nname = "shop"\n', 'src/lib.rs': '', 'a.py': '', 'a.proto': '' };
  itResolves(project, [
    ['Cargo.toml', '[package', 'unresolved'],
    ['pyproject.toml', '[project', 'unresolved'],
    ['buf.yaml', 'modules: [', 'unresolved'],
    ['buf.yaml', '', 'nothing'],
    ['fixtures/Cargo.toml', '[package', 'nothing'],
    ['Cargo.toml', '[package\n\n', 'nothing', { 'Cargo.toml': '[package' }],
  ]);

  it('counts as one file, as does a file with two unresolved imports', async () => {
    const result = await checkTexts(project, {
      ...project,
      'Cargo.toml': '[',
      'src/lib.rs': 'mod a;\nmod b;\n',
    });
    assert.equal(result.coverage.gaps.length, 3);
    assert.match(headlineOf(result), /^Incomplete: 2 files could not be checked/);
  });
});

describe('the imports of a script that is not parsed', () => {
  const traps = [
    'export type F = <T>(x: T) => T;',
    'export const f = <T,>(x: T) => x, g = <T extends object>(x: T) => x;',
    'export const list = <List<string> items={[]} />;',
    'export const half = size! / 2, slash = `/`;',
    "export const note = <p>It's in src/*</p>;",
  ];
  for (const trap of traps)
    itResolves({ 'a.tsx': `${trap}\nexport { b } from './b';\n` }, [
      ['b.ts', `import './a'; // ${trap}`, 'cycle', { 'b.ts': '' }],
    ]);
});
