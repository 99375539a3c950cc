import path from 'node:path';
import type { Node } from '@babel/types';
import { Refusal } from '../../refusal';
import { parseSource, unwrap, walk } from '../../syntax';
import { readText } from '../../text';

const CONFIG_NAME = /^\.?stryker\.conf(?:ig)?\.(?:json|[cm]?js)$/;

/** The `mutate` globs of a Stryker config, as `ts-oracle.json` would have them. */
export interface StrykerGlobs {
  file: string;
  /** Absent where `mutate` is not a plain list of strings. */
  config?: { exclude?: string[]; gaps?: { include: string[] } };
  /** Ranges of lines, which only a command line can name. */
  targets: string[];
}

/** Reads the config as text, as `doctor` runs none of the project's code. */
export async function readStrykerGlobs(root: string, listed: string[]): Promise<StrykerGlobs | undefined> {
  const file = listed.find((name) => CONFIG_NAME.test(name));
  if (file === undefined) return undefined;
  const text = await readText(path.join(root, file));
  const globs = mutateIn(file.endsWith('.json') ? `(${text}\n)` : text);
  if (!globs) return globs === null ? { file, targets: [] } : undefined;

  const ranges = globs.map((glob) => /^(.+?):(\d+)(?::\d+)?-(\d+)(?::\d+)?$/.exec(glob));
  const plain = globs.filter((_, index) => !ranges[index]);
  const exclude = plain.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const include = plain.filter((glob) => !glob.startsWith('!'));
  return {
    file,
    config: { ...(exclude.length > 0 && { exclude }), ...(include.length > 0 && { gaps: { include } }) },
    targets: ranges.flatMap((range) => (range ? `${range[1]}:${range[2]}-${range[3]}` : [])),
  };
}

/** `undefined` where there is no such option, and `null` where it cannot be read. */
function mutateIn(text: string): string[] | null | undefined {
  const values: Node[] = [];
  try {
    walk(parseSource('stryker.js', text).program, ({ node }) => {
      const key = node.type === 'ObjectProperty' ? node.key : undefined;
      const name = key?.type === 'Identifier' ? key.name : key?.type === 'StringLiteral' && key.value;
      if (node.type === 'ObjectProperty' && name === 'mutate') values.push(unwrap(node.value));
    });
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
  const [list, another] = values;
  if (!list) return undefined;
  if (another || list.type !== 'ArrayExpression') return null;
  const globs = list.elements.flatMap((element) => (element?.type === 'StringLiteral' ? element.value : []));
  return globs.length === list.elements.length ? globs : null;
}
