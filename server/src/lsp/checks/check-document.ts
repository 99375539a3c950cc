import path from 'node:path';
import type { Diagnostic } from 'vscode-languageserver';
import type { CompilerStatus } from '../../../../shared/protocol';
import type { Finding } from '../../checks';
import { isComponentFile } from '../../files';
import { groupBy } from '../../group-by';
import type { CompilerDiagnostic, Diagnosed } from '../../types';
import type { RuleFindings, Question, TypeService } from '../../workspace';
import { uriOf } from '../protocol/convert';
import { logFailure } from '../protocol/failures';
import type { Session } from '../session';
import { compilerDiagnostic, findingDiagnostic, notCheckedDiagnostic } from '../types/diagnostics';

export interface DocumentCheck {
  diagnostics: Diagnostic[];
  /** By the path of the config file. */
  configDiagnostics: Map<string, Diagnostic[]>;
  findings: Finding[];
  compiler: CompilerStatus;
}

export const NOT_CHECKED: DocumentCheck = {
  diagnostics: [],
  configDiagnostics: new Map(),
  findings: [],
  compiler: { status: 'off' },
};

/** If the compiler fails, or cannot read the file, the rules that need none still run. */
export async function checkDocument(
  session: Session,
  types: TypeService,
  question: Question,
): Promise<DocumentCheck> {
  const wanted = session.settings.types;
  if (!wanted.diagnostics && !wanted.findings) return NOT_CHECKED;
  if (isComponentFile(question.file))
    return wanted.findings
      ? { ...NOT_CHECKED, ...showFindings(session, types, await types.findingsWithoutTypes(question)) }
      : NOT_CHECKED;
  try {
    const answer = wanted.findings
      ? await types.validate(question)
      : { ...(await types.diagnose(question)), findings: [] };
    const shown = wanted.diagnostics ? answer : { diagnostics: [], configDiagnostics: [] };
    const byConfig = groupBy(shown.configDiagnostics, ({ file }) => [path.resolve(types.asGiven(file))]);
    const convert = (one: CompilerDiagnostic): Diagnostic => compilerDiagnostic(types, one);
    const configDiagnostics = new Map(Array.from(byConfig, ([config, own]) => [config, own.map(convert)]));
    const { findings, diagnostics: found } = showFindings(session, types, answer);
    const diagnostics = [...shown.diagnostics.map(convert), ...found];
    return { diagnostics, configDiagnostics, findings, compiler: statusOf(types, answer) };
  } catch (error) {
    question.signal?.throwIfAborted();
    const compiler = await logFailure(session.connection, types.root, error);
    // If this fails too, its cause has just been logged.
    const found = wanted.findings
      ? await types.findingsWithoutTypes(question).catch(() => undefined)
      : undefined;
    return { ...NOT_CHECKED, ...showFindings(session, types, found ?? { findings: [] }), compiler };
  }
}

function showFindings(
  { settings }: Session,
  types: TypeService,
  { findings: all, refused }: Pick<RuleFindings, 'findings' | 'refused'>,
): Pick<DocumentCheck, 'findings' | 'diagnostics'> {
  const findings = all.filter(({ introduced }) => introduced || settings.checks.inherited);
  const diagnostics = findings.map((finding) => findingDiagnostic(types.asGiven(types.root), finding));
  return { findings, diagnostics: refused === undefined ? diagnostics : [notCheckedDiagnostic(refused)] };
}

function statusOf(
  types: TypeService,
  { version, config, included, configDiagnostics }: Diagnosed,
): CompilerStatus {
  if (config === undefined) return { status: 'ready', version };
  const [uri, name] = [uriOf(types.asGiven(config)), types.relative(config)];
  return {
    status: 'ready',
    version,
    config: { uri, name, includesFile: included, isBroken: configDiagnostics.length > 0 },
  };
}
