// `ng test` with Angular's default runner.
import assert from 'node:assert/strict';
import { angularProject, workspaceWith } from '../support/angular';
import { closed, plainRun } from '../support/closing';
import { plan } from '../support/faithful';
import { judged, type Judged } from '../support/gaps';
import { Project } from '../support/project';
import { assertNoFreshRuns } from '../support/verdicts';
import { describeVersion } from '../support/versions';

const BADGE = `
  --- src/badge.ts
  import { Component, input, output } from '@angular/core';
  @Component({ selector: 'app-badge', templateUrl: './badge.html' })
  export class Badge {
    readonly count = input.required<number>({ alias: 'unread' });
    readonly isLoud = input(true);
    readonly opened = output<void>();
    get isMany(): boolean { return this.count() > 100; }
    label(): string { return 'n=' + this.count(); }
  }
  --- src/badge.html
  <b [class.many]="isMany" [class.loud]="isLoud()">{{ label() }}</b>
  --- src/fee.ts
  export const LIMIT = 2 + 3;
  export const unused = () => true;
  export function fee(total: number): number {
    return total > 100 ? 0 : LIMIT;
  }
  --- src/badge.spec.ts
  import { TestBed } from '@angular/core/testing';
  import { Badge } from './badge';
  it('shows the count', async () => {
    const fixture = TestBed.createComponent(Badge);
    fixture.componentRef.setInput('unread', 3);
    await fixture.whenStable();
    expect(fixture.nativeElement.textContent).toMatch(/3/);
    expect(fixture.nativeElement.firstChild.className).toBe('loud');
  });
  --- src/fee.spec.ts
  import { fee } from './fee';
  it('is waived for a large order', () => {
    expect(fee(200)).toBe(0);
    expect(fee(20)).toBe(5);
  });`;

for (const version of ['21', '22'])
  describeVersion(`Angular ${version}`, version === '22' ? { node22: 'only' } : { isMatrix: true }, () => {
    let project: Project;
    let run: Judged;

    before(async function () {
      // The first test downloads Angular.
      this.timeout(600_000);
      project = angularProject(BADGE, version);
      run = await judged(project, 'src/badge.ts:4-6', 'src/badge.ts#Badge.label', 'src/fee.ts');
    });

    it('judges in warm workers, with signal inputs and the mutant on from the import', () => {
      assertNoFreshRuns(run);
      for (const name of [': + → -', ': true → false']) assert.equal(run.named(name).status, 'Killed', name);
    });

    it('gives coverage and classes, with values and places', () => {
      run.expectGap('fee: > → >=', 'not-infected', '`total');
      assert.equal(run.named('fee: > → >=').coveredBy.length, 1);
      run.expectGap(
        "Badge.label: 'n=' → ''",
        'not-judged',
        '`src/badge.spec.ts:7`',
        '`"3"` instead of `"n=3"`',
      );
      run.expectGap('unused: true → false', 'unreached');
    });

    if (version === '22')
      it('lets a mutant that has the wrong type pass a fresh run, and writes nothing into the project', async () => {
        const { id } = run.named('Badge.label: this.count() → undefined');
        const { stdout, stderr } = await project.run('gaps', '--mutant', id);
        assert.match(stdout, /Verified 1 verdict .* 0 disagreements/, stderr);
        assert.equal(project.git('status', '--porcelain'), '');
      });

    if (version === '21')
      it('gives fresh runs to a file that the compiler evaluates for a decorator, and to no other', async () => {
        const marked = angularProject(
          `
          --- src/mark.ts
          import { Directive } from '@angular/core';
          @Directive({ selector: '[mark]', host: { '[title]': 'title' } })
          export class Mark { title = 'marked'; }
          --- src/shared.ts
          import { Mark } from './mark';
          export const SHARED = [Mark];
          --- src/mark.spec.ts
          import { Component } from '@angular/core';
          import { TestBed } from '@angular/core/testing';
          import { SHARED } from './shared';
          @Component({ imports: [SHARED], template: '<b mark></b>' })
          class Host {}
          it('shows', async () => {
            const fixture = TestBed.createComponent(Host);
            await fixture.whenStable();
            expect(fixture.nativeElement.firstChild.title).toBe('marked');
          });`,
          version,
        );
        const { named, stderr } = await judged(marked, 'src');
        assert.deepEqual(
          [named(': [Mark] → []').status, named(": 'marked' → ''").status],
          ['Killed', 'Killed'],
        );
        assert.equal(named(": 'marked' → ''").coveredBy.length, 1);
        assert.match(stderr, /fresh run of the tests is needed for 1 mutant,/);
      });

    if (version === '21')
      it('says why the tests do not build', async () => {
        const broken = angularProject(BADGE.replace("from './fee'", "from './gone'"), version);
        const { code, stderr } = await broken.run('gaps', 'src/fee.ts');
        assert.equal(code, 2);
        assert.match(stderr, /The build failed: Could not resolve "\.\/gone"/);
      });

    if (version === '22')
      it('closes a gap with a test that fails on its mutant under "ng test"', async () => {
        const result = await closed(project, 'src/fee.ts#fee', '--write');
        assert.deepEqual(result.testFor('fee: > → >=').body, ['expect(fee(100)).toBe(5);']);
        assert.match(plainRun(project, result.named('fee: > → >=')).output, /1 failed.*2 passed/);
      });
  });

describe('Angular', () => {
  it('leaves alone what the compiler reads of an input, an output or a query', () => {
    const { mutants } = plan(
      `import { input as given, viewChild } from '@angular/core';
      import * as ng from '@angular/core';
      class Badge {
        a = given(true, { alias: 'first', transform: (n) => -n });
        b = ng.model.required({ alias: 'second' });
        c = viewChild('third', { read: Badge });
        d = input('own');
      }`,
      'a.js',
    );
    assert.deepEqual(
      mutants.map(({ mutant }) => mutant.label),
      ['true → false', '-n → undefined', '-n → +n', "input('own') → undefined", "'own' → ''"],
    );
  });

  for (const [builder, options, script, cause] of [
    ['@angular-devkit/build-angular:karma', {}, 'ng test', /"old" .* with Karma/],
    ['@angular/build:unit-test', { runner: 'karma' }, 'ng run old:test', /"old" .* with Karma/],
    ['@angular-builders/jest:run', {}, 'ng test --watch=false old', /builder @angular-builders\/jest:run/],
    ['@angular/build:karma', {}, 'ng test new', /@angular\/build, which is not in any node_modules/],
  ] as const)
    it(`refuses "${script}" where a project has the builder ${builder}`, async () => {
      const project = new Project(
        {
          'package.json': JSON.stringify({ scripts: { test: script } }),
          'angular.json': workspaceWith({
            new: { builder: '@angular/build:unit-test' },
            old: { builder, options },
          }),
          'src/a.ts': 'export const one = () => 1 + 0;',
        },
        { vitest: null },
      );
      const { code, stderr } = await project.run('gaps');
      assert.equal(code, 2);
      assert.match(stderr, cause);
    });
});
