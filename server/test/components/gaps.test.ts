import assert from 'node:assert/strict';
import { closed, plainRun } from '../support/closing';
import { judged, type Judged } from '../support/gaps';
import type { Project } from '../support/project';
import { describeVersion } from '../support/versions';
import { componentProject } from './projects';

const VUE = `
  --- src/Counter.vue
  <template>
    <button @click="add">{{ label }} {{ count }} {{ isFull }} <Sign :value="count" /></button>
    <a @click="reset" />
  </template>

  <script setup lang="ts" generic="T extends Array<string>">
  import { computed, ref } from 'vue';
  import Sign from './Sign.vue';
  const LABEL = 'Count';
  const props = withDefaults(defineProps<{ label?: string; limit: number }>(), { label: LABEL });
  const count = ref(0);
  const isFull = computed(() => count.value > props.limit);
  function add() {
    count.value++;
  }
  function reset() {
    count.value = 0;
  }
  </script>

  <style scoped>
  a { color: red }
  </style>
  --- src/Sign.vue
  <script src="./sign.js"></script>
  <template>{{ next }}</template>
  --- src/sign.js
  export default { props: { value: Number }, computed: { next() { return this.value + 1; } } };
  --- src/Idle.vue
  <script>
  export function isAdult(age) {
    return age >= 18;
  }
  </script>
  <script setup>
  const shown = !window.hidden;
  </script>
  <template>{{ shown }}</template>
  --- test/other.test.js
  import { it } from 'vitest';
  it('loads no component', () => {});
  --- test/counter.test.js
  import { expect, it } from 'vitest';
  import { createApp, nextTick } from 'vue';
  import Counter from '../src/Counter.vue';
  import { isAdult } from '../src/Idle.vue';

  it('counts', async () => {
    const root = document.createElement('div');
    createApp(Counter, { limit: 5 }).mount(root);
    root.querySelector('button').click();
    await nextTick();
    expect(root.textContent).toBe('Count 1 false 2');
  });

  it('knows an adult', () => {
    expect(isAdult(30)).toBe(true);
  });
`;

const SVELTE = `
  --- src/Counter.svelte
  <script lang="ts">
    import { Tally } from './tally.svelte';
    import Watcher from './Watcher.svelte';
    let { limit, log }: { limit: number; log: () => void } = $props();
    const tally = new Tally();
    const isFull = $derived(tally.count > limit);
  </script>

  <button onclick={() => tally.add()}>{tally.count} {isFull}</button><Watcher count={tally.count} {log} />
  --- src/tally.svelte.ts
  export class Tally {
    count = $state(0);
    add(): void {
      this.count++;
    }
  }
  --- src/Watcher.svelte
  <script>
    export let count, log;
    $: if (Number.isFinite(count)) log();
  </script>
  --- src/Idle.svelte
  <script>
    const shown = !window.hidden;
  </script>
  {shown}
  --- test/counter.test.js
  import { flushSync, mount } from 'svelte';
  import { expect, it, vi } from 'vitest';
  import Counter from '../src/Counter.svelte';
  import '../src/Idle.svelte';

  it('counts', () => {
    const log = vi.fn();
    const target = document.body.appendChild(document.createElement('div'));
    mount(Counter, { target, props: { limit: 5, log } });
    flushSync();
    target.querySelector('button').click();
    flushSync();
    expect(target.textContent).toBe('1 false');
    expect(log).toHaveBeenCalledTimes(2);
  });
`;

describe('gaps in Vue components', () => {
  let project: Project;
  let run: Judged;

  before(async () => {
    project = componentProject('vue', VUE);
    const counter = project.read('src/Counter.vue');
    project.write({ 'src/Counter.vue': `\uFEFF${counter.replaceAll('\n', '\r\n')}` });
    run = await judged(project, '--no-witnesses');
  });

  it('judges them in test workers, at their places in the file', () => {
    assert.doesNotMatch(run.stdout + run.stderr, /fresh run/);
    assert.equal(run.named('add: ++ → --').status, 'Killed');
    run.expectGap('isFull: > → >=', 'not-infected');
    assert.deepEqual(run.named('isFull: > → >=').location.start, { line: 12, column: 31 });
  });

  it('follows imports through components to the tests that reach them', async () => {
    const { stderr } = await judged(componentProject('vue', VUE), '--no-witnesses', 'src/Counter.vue#add');
    assert.match(stderr, /pass test\/counter\.test\.js/);
    assert.doesNotMatch(stderr, /other\.test\.js/);
  });

  it('judges the file that `src` names', () => {
    assert.equal(run.named('computed.next: + → -').status, 'Killed');
  });

  it('asks for a test that renders what only the template runs', () => {
    run.expectGap('reset: body → {}', 'unreached', 'renders `src/Counter.vue` so that it runs `reset`');
    run.expectGap(': !window.hidden → window.hidden', 'unreached', 'renders `src/Idle.vue`');
  });

  it('judges anew what an edit of a component that it imports can change', async () => {
    project.write({ 'src/Sign.vue': project.read('src/Sign.vue').replace('{{ next }}', '2') });
    const again = await judged(project, '--no-witnesses', 'src/sign.js');
    assert.equal(again.named('computed.next: + → -').status, 'NoCoverage');
  });

  it('closes a gap in what a component exports, and says why it leaves the others open', async () => {
    const result = await closed(project, '--write', 'src/Idle.vue', 'src/Counter.vue#reset');
    assert.match(result.testFor('isAdult: >= → >').body.join('\n'), /isAdult\(18\)/);
    assert.match(result.whyOpen(': !window.hidden → window.hidden'), /renders `src\/Idle\.vue`/);
    assert.match(result.whyOpen('reset: body → {}'), /makes the component run `reset`/);
    assert.equal(plainRun(project).passes, true);
  });
});

describe('gaps in Svelte components', () => {
  let run: Judged;

  before(async () => {
    run = await judged(componentProject('svelte', SVELTE), '--no-witnesses');
  });

  it('judges runes, in components and in modules', () => {
    assert.equal(run.named('Tally.add: ++ → --').status, 'Killed');
    run.expectGap(': > → >=', 'not-infected');
    run.expectGap(': !window.hidden → window.hidden', 'unreached');
  });

  it('sees that a `$:` no longer runs again once a mutant has taken its dependency', () => {
    assert.equal(run.named(': Number.isFinite(count) → true').status, 'Killed');
    assert.match(run.stdout + run.stderr, /changes how its component is compiled/);
  });
});

describeVersion('gaps in components, beside fresh runs', { isMatrix: true }, () => {
  for (const [framework, fixture] of [['vue', VUE] as const, ['svelte', SVELTE] as const]) {
    it(`gives the same verdicts for ${framework}`, async () => {
      const run = await judged(componentProject(framework, fixture), '--no-witnesses', '--verify');
      assert.match(run.stdout, /Verified \d\d? verdicts in a fresh run: 0 disagreements/);
    });
  }
});
