import assert from 'node:assert/strict';
import { planFile } from '../../src/gaps';
import { componentIn, outline, parseSource } from '../../src/syntax';
import { applied, mutantsOf, runnableIn } from '../support/mutants';
import { fromToolchain } from './projects';

const vue: typeof import('vue/compiler-sfc') = fromToolchain('vue/compiler-sfc');
const svelte = fromToolchain('svelte/compiler');

const setup = (code: string, rest = '') => `<script setup lang="ts">\n${code}\n</script>\n${rest}`;
const instance = (code: string, rest = '') => `<script lang="ts">\n${code}\n</script>\n${rest}`;
const labelsOf = (text: string, file: string) => mutantsOf(text, file).map(({ label }) => label);

/** The code between the tags, as the framework's own parser finds it. */
function realScripts(file: string, text: string): string[] {
  if (file.endsWith('.vue')) {
    const { script, scriptSetup } = vue.parse(text).descriptor;
    return [script, scriptSetup].flatMap((block) => (block?.content ? block.content : []));
  }
  const { module, instance: own } = svelte.parse(text, { modern: true });
  return [module, own].flatMap((block) => (block ? text.slice(block.content.start, block.content.end) : []));
}

/** Throws if the framework's own compiler rejects it. */
function compile(file: string, text: string): string {
  if (file.endsWith('.svelte')) return svelte.compile(text, { filename: file, dev: true }).js.code;
  if (!file.endsWith('.vue')) return svelte.compileModule(text, { filename: file, dev: true }).js.code;
  const { descriptor, errors } = vue.parse(text, { filename: file });
  assert.deepEqual(errors, []);
  return descriptor.script || descriptor.scriptSetup
    ? vue.compileScript(descriptor, { id: 'id' }).content
    : '';
}

const MARKUP: [title: string, file: string, text: string][] = [
  ['two blocks', 'A.vue', '<script>one()</script>\n<script setup>two() // end</script>'],
  ['a `>` in an attribute', 'A.vue', '<script setup lang="ts" generic="T extends Map<a, b>">one()</script>'],
  ['a comment', 'A.vue', '<!-- <script>no()</script> --><script>one()</script>'],
  ['a custom block', 'A.vue', '<docs><script>no()</script> <b></docs><script>one()</script>'],
  ['pug', 'A.vue', '<template lang="pug">p <template> {{</template><script>one()</script>'],
  ['`src`', 'A.vue', '<script src="./a.js" /><template><p /></template>'],
  [
    'a template with scripts in it',
    'A.vue',
    `<template><template v-if="a > b"><br>{{ a<b ? '</template>' : '' }}</template><script>no()</script></template>
     <script>one('<template>')</script><style>a::after { content: '<script>' }</style>`,
  ],
  ['two blocks', 'A.svelte', '<script module>one()</script><script>two()</script >'],
  ['generics', 'A.svelte', '<script lang="ts" generics="T extends { a: Set<b> }">one()</script>'],
  ['the head', 'A.svelte', '<svelte:head><script>no()</script></svelte:head><script>one()</script>'],
  ['a block', 'A.svelte', '{#if a < b}<script>no()</script>{:else}<input>{/if}<script>one()</script>'],
  ['an expression', 'A.svelte', '{@html `<script>${{ a: "}" }.a}</script>`}<script>one()</script>'],
  [
    'handlers',
    'A.svelte',
    `<ul><li>it's<li a="{b ? "x" : '>'}" on:c={() => d.replace(/['{]/, '') > 1} {...e}></li></ul><script>one()</script>`,
  ],
];

const COMPONENTS: Record<string, string> = {
  'Macros.vue': setup(
    `import { computed, ref, watch } from 'vue'
     enum Size { Small = 'small' }
     const LABEL = 'a' + 'b'
     const other = 'c'
     const props = withDefaults(defineProps<{ label?: string; size?: Size; on?: boolean }>(), { label: LABEL, size: Size.Small, on: true })
     const emit = defineEmits(['change'])
     const model = defineModel<string>('text', { default: '' })
     defineOptions({ inheritAttrs: false })
     defineSlots<{ default(): void }>()
     const count = ref(0)
     const isBig = computed(() => count.value > 9 && props.on)
     watch(count, (now) => emit('change', now))
     await Promise.resolve(other)
     function find(text: string) { let i = 0; while (text.slice(i) !== '<\\/script>') i++; return i }
     defineExpose({ find })`,
    '<template><p>{{ isBig }} {{ model }}</p></template>',
  ),
  'Destructured.vue': setup(
    `import { toRef, watch } from 'vue'
     const { list = ['a'], name = 'b' } = defineProps<{ list?: string[]; name?: string }>()
     watch(list.slice(), () => console.log({ name }))
     toRef(name.trim())`,
  ),
  'Both.vue': `<script lang="tsx">export const a = () => <b>{1 + 2}</b> // end</script><script setup lang="tsx">const b = a() ?? 'c'</script>`,
  'Options.vue': `<script>
    import { defineComponent } from 'vue'
    export default defineComponent({ props: ['a'], data() { return { b: true } }, methods: { c() { this.b = !this.b } } })
    </script>`,
  'Bare.vue': '<template><p /></template>',
  'Runes.svelte': instance(
    `let { start = 1, name = 'a', open = $bindable(false), ...rest } = $props()
     const id = $props.id()
     let items = $state<string[]>(['a']), raw = $state.raw({ a: 1 })
     const size = $derived(items.length + start)
     const first = $derived.by(() => { $inspect.trace('first'); return items[0] ?? name })
     $effect(() => { if (size > 2) open = true })
     $effect.pre(() => console.log($state.snapshot(items), $effect.tracking()))
     $inspect(size, 'size').with(console.log)`,
    '<p {id} {...rest}>{first} {raw.a}</p>',
  ),
  'Legacy.svelte': `<script context="module">export const LIMIT = 1 + 2</script>
    <script>
      import { writable } from 'svelte/store'
      export let count = 0, name = 'a'
      const total = writable(0)
      $: doubled = count * 2
      $: cached ||= name
      $: if (doubled > LIMIT) $total += 1
      $: { let i = 0; while (i < count) i++ }
    </script>{doubled} {cached} {$total}`,
  'Bare.svelte': '<p>text</p>',
  'cart.svelte.js': `export class Cart {
      items = $state([])
      size = $derived(this.items.length + 1)
      constructor(name) { this.name = $state(name.trim()); $effect.root(() => { $effect(() => console.log(this.size)) }) }
    }`,
};

describe('components: their scripts', () => {
  for (const [title, file, text] of MARKUP) {
    it(`finds those that the parser of ${file} finds, with ${title}`, () => {
      const found = componentIn(file, text)!.scripts.map(({ start, end }) => text.slice(start, end));
      assert.deepEqual(found, realScripts(file, text));
    });
  }

  it('places mutants and errors in the whole file, with any line ends', () => {
    const text =
      '<template>\n  <p>é</p>\n</template>\n<script>a = 1 + 2</script>\n<script setup>\n  b = !c\n</script>\n';
    const places = (own: string) => mutantsOf(own, 'A.vue').map(({ id, location }) => [id, location.start]);
    assert.deepEqual(
      places(text).map(([, start]) => start),
      [
        { line: 4, column: 13 },
        { line: 6, column: 7 },
      ],
    );
    assert.deepEqual(places(text.replaceAll('\n', '\r\n')), places(text));
    assert.throws(() => parseSource('A.vue', text.replace('!c', '!)')), /A\.vue:6:8 does not parse/);
    assert.throws(() => parseSource('A.svelte', '<script>\nlet a'), /has no `<\/script>`/);
  });

  it('names a callback after its hook, and a default after its prop', () => {
    const text = instance(
      'let { a = 1, b = () => 2 }: Props = $props()\n$effect(() => {})\n$effect(() => {})\nwatch(() => a, () => {})',
    );
    assert.deepEqual(
      outline(parseSource('A.svelte', text)).map(({ name }) => name),
      ['b', '$effect', '$effect~2', 'watch'],
    );
  });

  it('reads no script in another language', () => {
    assert.deepEqual(mutantsOf('<script lang="coffee">a = -> 1 + 2</script>', 'A.vue'), []);
  });
});

describe('components: what their compilers get', () => {
  for (const [file, text] of Object.entries(COMPONENTS)) {
    it(`compiles ${file} with all its switches, and with each mutant alone`, () => {
      const { instrumented, mutants } = planFile({ file, text, parts: [{}], firstSwitch: 0 });
      assert.deepEqual(
        mutants.filter((planned) => 'verdict' in planned),
        [],
      );
      assert.equal(mutants.length === 0, file.startsWith('Bare'));
      assert.match(compile(file, instrumented), /^\s*(?:.*;)?__tsOracle\.served\(/m);
      for (const { mutant } of mutants)
        assert.doesNotThrow(() => compile(file, applied(text, mutant)), mutant.label);
    });
  }

  it('leaves macros alone, with their defaults and constants', () => {
    const text = setup(
      `const A = 'a'\nconst b = 'b'\nconst { c = A, d = 'd' } = defineProps(['c', 'd'])\ndefineEmits(['e'])`,
    );
    assert.deepEqual(labelsOf(text, 'A.vue'), ["'b' → ''"]);
  });

  it('mutates what a rune is given, and not the rune', () => {
    const text = instance('let { a = $bindable(true) } = $props()\nconst b = $derived(a + 1)\n$effect(f)');
    assert.deepEqual(labelsOf(text, 'A.svelte'), ['true → false', '+ → -']);
    assert.deepEqual(labelsOf('$effect(f)', 'a.ts'), ['skip $effect(f)']);
  });

  const RECOMPILED: [file: string, text: string, labels: string[]][] = [
    ['A.svelte', instance('export let a, b\n$: c = a ? b + 1 : b'), ['a → true', 'a → false']],
    ['A.svelte', instance('export let a\n$: c = a ? a : 1'), []],
    ['A.svelte', instance('$: log($store)'), ['skip log($store)']],
    ['A.vue', setup('await load()\nasync function f() { await load() }'), ['skip await load()']],
    ['a.svelte.ts', 'class A { constructor() { this.a = $state(0) } }', ['body → {}']],
  ];
  for (const [file, text, labels] of RECOMPILED) {
    it(`leaves to a fresh run what changes the compiler's view of ${JSON.stringify(text)}`, () => {
      const found = runnableIn(text, file).filter(({ isRecompiled }) => isRecompiled);
      assert.deepEqual(
        found.map(({ mutant }) => mutant.label),
        labels,
      );
    });
  }
});

describe('components: what is not proven of them', () => {
  const proven = (text: string, file: string) =>
    runnableIn(text, file).some(({ facts }) => facts.proof ?? facts.equivalence ?? facts.isUnused);

  const CASES = {
    'a function that only the template calls': 'import "a"\nfunction add() { count++ }',
    'a variable that the template assigns':
      'import "a"\nlet on = false\nexport const f = () => { if (on) run() }',
    'a parameter that the template passes': 'import "a"\nfunction f(a = "b") { return a }\nf("c")',
  };
  for (const [title, code] of Object.entries(CASES)) {
    it(`assumes nothing of ${title}`, () => {
      assert.deepEqual(
        [proven(code, 'a.ts'), proven(instance(code), 'A.vue'), proven(instance(code), 'A.svelte')],
        [true, false, false],
      );
    });
  }

  it('does not take a derived constant to stay the same', () => {
    const code =
      'export function f() { const done = $derived(n > 1); if (done) return; n++; if (done) run() }';
    assert.deepEqual([proven(code, 'a.ts'), proven(code, 'a.svelte.ts')], [true, false]);
  });

  it('takes an import to be erased only where neither script nor template uses it', () => {
    const code = 'import MyList from "./list"\nregister(MyList)';
    const erased = (text: string, file: string) =>
      runnableIn(text, file).flatMap(({ erases = [] }) => erases);
    assert.deepEqual(erased(setup(code), 'A.vue'), ['./list']);
    assert.deepEqual(erased(setup(code, '<template><my-list /></template>'), 'A.vue'), []);
    assert.deepEqual(erased(instance(code), 'A.svelte'), []);
  });
});
