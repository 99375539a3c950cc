import { digest } from '../../text';
import { nodeVersion } from '../runners/process/node-version';
import type { RunnerContext, TestRunner } from '../runners/runner';
import { digestOfVariables } from './surroundings';
import { anyRunner } from '../runners/patterns';

/** These variables change how Node, a runner or a compiler runs the same tests. */
const OF_NODE =
  /^(?:TZ|NODE_(?:ENV|OPTIONS|ICU_DATA|PRESERVE_SYMLINKS|PENDING_DEPRECATION|TLS_REJECT_UNAUTHORIZED))$/;
const OF_TOOLS = new RegExp(`^(?:${anyRunner('settingVariables')}|(?:TS_NODE|TSX|BABEL|SWC)_.*|SWCRC)$`);

/** A digest of what runs the tests: this build of ours, Node, its locale, the runner and its command line. */
export async function setUpOf(
  { name, version, commands, steps, variablesDigest }: TestRunner,
  { node, tests }: Pick<RunnerContext, 'node' | 'tests'>,
  build: string,
): Promise<string> {
  const ofNode = await nodeVersion(node);
  const variables = digestOfVariables(
    Object.keys(process.env).filter((variable) => OF_NODE.test(variable) || OF_TOOLS.test(variable)),
  );
  const machine = [process.platform, process.arch, localeOf()];
  return digest(
    JSON.stringify([
      build,
      ofNode,
      machine,
      variables,
      name,
      version,
      commands,
      steps,
      variablesDigest,
      tests,
    ]),
  );
}

function localeOf(): unknown[] {
  // Resolved, as several spellings of `LANG` give one locale, and the zone may be the system's.
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  // An editor's runtime may ignore these variables, while the Node that runs the tests obeys them.
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const asked = /^(?!en_US)[a-z]{2,3}(?:_\w+)?/.exec(LC_ALL ?? LC_MESSAGES ?? LANG ?? '')?.[0];
  return [locale, timeZone, asked];
}
