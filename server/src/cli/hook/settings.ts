// Our entry in an agent's settings. Claude Code and Codex use the same shape.
import { findNodeAtLocation, getNodeValue, type JSONPath } from 'jsonc-parser';
import * as z from 'zod';
import { withoutValue, withValue } from '../../storage';
import { parseJson } from '../../text';

const EVENT = ['hooks', 'PostToolUse'];
/** The status message also identifies our entry, whatever path its command has. */
const STATUS = 'TS Oracle is checking the edit';
/** Enough for the first check of a large project. */
const TIMEOUT_SECONDS = 120;

const handler = z.object({ command: z.string().optional(), statusMessage: z.string().optional() });
const group = z.object({ hooks: z.array(handler).default([]) });
const settings = z.object({ hooks: z.object({ PostToolUse: z.array(group).optional() }).optional() });

/** An entry that is there keeps its matcher and timeout, which the user may have changed. */
export function withHook(file: string, text: string, wanted: { matcher: string; command: string }): string {
  const { matcher, command } = wanted;
  const groups = groupsIn(file, text);
  const [ours] = oursIn(groups);
  if (ours) {
    const isCurrent = ours.command === command || ours.statusMessage !== STATUS;
    return isCurrent ? text : withValue(text, [...EVENT, ours.group, 'hooks', ours.at, 'command'], command);
  }
  const hooks = [{ type: 'command', command, timeout: TIMEOUT_SECONDS, statusMessage: STATUS }];
  return withValue(text, [...EVENT, groups.length], { matcher, hooks });
}

/** Also removes each enclosing array or object that held only our entry. */
export function withoutHook(file: string, text: string): string {
  const groups = groupsIn(file, text);
  const [ours] = oursIn(groups);
  if (!ours) return text;
  const { tree } = parseJson(file, text);
  const holdsMore = (at: JSONPath): boolean => (tree && findNodeAtLocation(tree, at)?.children?.length) !== 1;
  const [entry, list] = [
    [...EVENT, ours.group],
    [...EVENT, ours.group, 'hooks'],
  ];
  const [, gone = ['hooks']] =
    [
      [list, [...list, ours.at]],
      [EVENT, entry],
      [['hooks'], EVENT],
    ].find(([holder = []]) => holdsMore(holder)) ?? [];
  return withoutHook(file, withoutValue(text, gone));
}

function groupsIn(file: string, text: string): z.infer<typeof group>[] {
  const { tree, refuse } = parseJson(file, text);
  if (!tree) return [];
  const { data, error } = settings.safeParse(getNodeValue(tree));
  if (data) return data.hooks?.PostToolUse ?? [];
  const [issue] = error.issues;
  const at = (issue?.path ?? []).filter((part) => typeof part !== 'symbol');
  throw refuse(
    findNodeAtLocation(tree, at)?.offset ?? 0,
    `${at.join('.') || 'the settings'}: ${issue?.message}`,
    'Correct that value. The file was left as it is.',
  );
}

function oursIn(
  groups: z.infer<typeof group>[],
): (z.infer<typeof handler> & { group: number; at: number })[] {
  return groups
    .flatMap(({ hooks }, number) => hooks.map((one, at) => ({ ...one, group: number, at })))
    .filter(
      ({ command = '', statusMessage }) =>
        statusMessage === STATUS || /(?:^|[\s/])ts-oracle hook$/.test(command),
    );
}
