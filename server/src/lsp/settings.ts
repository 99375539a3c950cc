import { isDeepStrictEqual } from 'node:util';
import { DidChangeConfigurationNotification } from 'vscode-languageserver';
import * as z from 'zod';
import { SETTINGS_SECTION, type Settings } from '../../../shared/settings';
import type { Session } from './session';

const onByDefault = z.boolean().catch(true);
const gaps = z.object({
  codeLens: onByDefault,
  diagnostics: onByDefault,
  hover: onByDefault,
  types: onByDefault,
  live: onByDefault,
  strict: z.boolean().catch(false),
  workers: z.int().min(1).max(64).optional().catch(undefined),
});

const types = z.object({
  diagnostics: onByDefault,
  findings: onByDefault,
  hover: onByDefault,
  completions: onByDefault,
});

const settings = z.object({
  gaps: gaps.catch(gaps.parse({})),
  types: types.catch(types.parse({})),
  checks: z.object({ inherited: z.boolean() }).catch({ inherited: true }),
  health: z.object({ auto: z.boolean() }).catch({ auto: true }),
  besideTypeScript: z.boolean().catch(false),
  ownClient: z.boolean().catch(false),
  nodePath: z.string().trim().min(1).catch('node'),
});

const sections = z.object({ [SETTINGS_SECTION]: settings });

export const DEFAULT_SETTINGS: Settings = settings.parse({});

/** Reads `{ tsOracle: { … } }`. Undefined without that section. A missing or invalid setting gets its default. */
export function readSettings(sent: unknown): Settings | undefined {
  return sections.safeParse(sent).data?.[SETTINGS_SECTION];
}

/** Some clients send their settings, some only say that they have changed, and some wait to be asked. */
export function followSettings(session: Session, onChanged: () => void): void {
  const { connection, capabilities, settings: initial } = session;
  // Our extension always pushes its settings, because some of them are in no settings file.
  const canAsk = capabilities.workspace?.configuration && !initial.ownClient;
  let changes = 0;
  const adopt = (next: Settings): void => {
    if (isDeepStrictEqual(next, session.settings)) return;
    session.settings = next;
    onChanged();
  };
  const ask = (): void => {
    const asked = changes;
    connection.workspace.getConfiguration(SETTINGS_SECTION).then(
      (section: unknown) =>
        asked === changes && adopt(readSettings({ [SETTINGS_SECTION]: section }) ?? initial),
      () => connection.console.warn('The editor did not give its settings.'),
    );
  };
  connection.onDidChangeConfiguration((params) => {
    changes++;
    const sent = readSettings(params.settings);
    if (sent) adopt(sent);
    else if (canAsk) ask();
  });
  if (!canAsk) return;
  ask();
  if (capabilities.workspace?.didChangeConfiguration?.dynamicRegistration) {
    connection.client
      .register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION })
      .catch(() => connection.console.warn('The editor will not report changes to its settings.'));
  }
}
