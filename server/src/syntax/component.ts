import type { Node } from '@babel/types';
import { frameworkOf, type Framework } from '../files';
import { scriptBlocksIn, type ScriptBlock } from './script-blocks';

/** A `.vue` or `.svelte` file. */
export interface Component {
  framework: Framework;
  blocks: ScriptBlock[];
  /** The blocks that hold JavaScript or TypeScript. */
  scripts: ScriptBlock[];
  /** Both compilers read all scripts of a file in one language. */
  dialect: 'js' | 'ts' | 'tsx';
}

export function componentIn(file: string, text: string): Component | undefined {
  const framework = frameworkOf(file);
  if (!framework) return undefined;
  const blocks = scriptBlocksIn(file, text);
  const scripts = blocks.filter(
    ({ start, end, lang }) =>
      /^(?:[jt]sx?|(?:java|type)script)$/.test(lang || 'js') && /\S/.test(text.slice(start, end)),
  );
  const uses = (pattern: RegExp): boolean => scripts.some(({ lang = '' }) => pattern.test(lang));
  return { framework, blocks, scripts, dialect: uses(/^tsx$/) ? 'tsx' : uses(/^t/) ? 'ts' : 'js' };
}

/** Whether the code runs for each instance of a component, and not once at import. */
export function isInInstance({ component }: { component?: Component }, node: Node): boolean {
  const at = node.start ?? 0;
  return (
    component?.scripts.some(({ isInstance, start, end }) => isInstance && start <= at && at < end) ?? false
  );
}

/** The text with all but a component's scripts blanked out, so that offsets and lines stay. Other files are all script. */
export function withoutMarkup(text: string, component: Component | undefined): string {
  if (!component) return text;
  const code = component.scripts.map(({ start, end }) => text.slice(start, end));
  return markupOf(text, component)
    .map((markup, at) => markup.replace(/[^\r\n]/g, ' ') + (code[at] ?? ''))
    .join('');
}

/** Every word outside the scripts, and so each name that the template or a style may use. `my-list` also means `MyList`. */
export function namesInMarkup(text: string, component: Component | undefined): Set<string> {
  const markup = component ? markupOf(text, component).join(' ') : '';
  const joined = (markup.match(/\w+(?:-\w+)*/g) ?? []).flatMap((word) => {
    const camel = word.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    return [camel, camel.charAt(0).toUpperCase() + camel.slice(1)];
  });
  // `$count` reads the store `count`.
  const words = (markup.match(/[\p{ID_Continue}$]+/gu) ?? []).flatMap((word) => [
    word,
    word.replace(/^\$/, ''),
  ]);
  return new Set([...words, ...joined]);
}

/** The text before each script, and after the last. */
function markupOf(text: string, { scripts }: Component): string[] {
  return [0, ...scripts.map(({ end }) => end)].map((from, at) => text.slice(from, scripts[at]?.start));
}
