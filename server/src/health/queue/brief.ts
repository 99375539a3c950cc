import type { HealthGap, LocatedMessage } from '../../../../shared/health';
import { relativeTo } from '../../files';
import { groupBy } from '../../group-by';
import { writeAtomically } from '../../storage';
import { code, inline, linkTo } from '../../text';
import { writablePath } from '../folder';
import type { ReviewInput } from '../signals/review-input';
import { routesFor, type Route } from './file-owners';

const MARK = '<!-- ts-oracle health brief, format 1 -->';
const TO_ROOT = '../../..';

/** Writes a health gap as a self-contained task for a person or an agent. Returns the file's root-relative path. */
export async function writeBrief(root: string, gap: HealthGap, model: ReviewInput): Promise<string> {
  const places = [...gap.places, ...directivesFor(gap, model)];
  const routes = await routesFor(root, [...new Set(places.map(({ path }) => path))]);
  const sections = groupBy(places, ({ path }) => [headingFor(routes.get(path))]);
  const left = gap.count - gap.places.length;
  const afterRun =
    gap.signal === 'gaps' || gap.signal === 'baseline' ? `, after ${code('ts-oracle gaps')}` : '';
  const blocks = [
    MARK,
    `# ${gap.id} (${gap.severity})`,
    `${inline(gap.detail)} ${inline(gap.next)}`,
    `Reviewed at ${model.time}. Paths are from the project's root.`,
    ...[...sections].flatMap(([heading, own]) => [`## ${heading}`, own.map(task).join('\n')]),
    ...(left > 0 ? [`${left} more are left out. The next brief will list them.`] : []),
    '## Done when',
    `${code('ts-oracle health review')} no longer lists ${code(gap.id)}${afterRun}.`,
  ];
  const file = await writablePath(root, `briefs/${gap.id}.md`);
  await writeAtomically(file, `${blocks.join('\n\n')}\n`);
  return relativeTo(root, file);
}

function headingFor(route: Route | undefined): string {
  return route ? `For ${route.owners.map(code).join(', ')}, by ${route.by}` : 'With no known owner';
}

/** A regression only names functions, so the brief adds the directives of the gaps in their files. */
function directivesFor({ id, places }: HealthGap, { gaps }: ReviewInput): LocatedMessage[] {
  if (id !== 'gap-regression') return [];
  const files = new Set(places.map(({ path }) => path));
  return (gaps.value?.files ?? []).filter(({ path }) => files.has(path)).flatMap((file) => file.places);
}

function task({ path, line, text, replay }: LocatedMessage): string {
  const link = `[${code(`${path}:${line}`)}](${linkTo(`${TO_ROOT}/${path}`, line)})`;
  return `- [ ] ${link}: ${inline(text)}${replay ? ` Replay: ${code(replay)}` : ''}`;
}
