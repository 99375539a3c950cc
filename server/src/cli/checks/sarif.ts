import type * as sarif from 'sarif';
import { version } from '../../../../package.json';
import { RULES, type CheckResult, type Finding } from '../../checks';
import type { Range } from '../../text';
import { fromRepository } from '../output/github';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** SARIF 2.1.0, with paths from the top of the repository. */
export function checkSarif({ status, findings, coverage }: CheckResult, root: string): sarif.Log {
  const locate = fromRepository(root);
  const locationOf = (file: string, range?: Range): sarif.Location => ({
    physicalLocation: {
      artifactLocation: {
        uri: locate(file).toWellFormed().split('/').map(encodeURIComponent).join('/'),
        uriBaseId: '%SRCROOT%',
      },
      region: range && {
        startLine: range.start.line,
        startColumn: range.start.column,
        endLine: range.end.line,
        endColumn: range.end.column,
      },
    },
  });
  const resultOf = ({ rule, severity, introduced, ...finding }: Finding): sarif.Result => ({
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: introduced && severity !== 'hint' ? severity : 'note',
    message: plainMessage(`${finding.message} ${finding.help}`),
    locations: [locationOf(finding.path, finding.range)],
    relatedLocations: finding.related?.map((other, id) => ({
      id,
      ...locationOf(other.path, other.range),
      message: plainMessage(other.message),
    })),
    partialFingerprints: { 'tsOracle/v1': finding.fingerprint },
    baselineState: introduced ? 'new' : 'unchanged',
  });
  const rules = RULES.map(({ id, summary, isError }): sarif.ReportingDescriptor => ({
    id,
    shortDescription: { text: summary },
    defaultConfiguration: { level: isError ? 'error' : 'warning' },
  }));
  const toolExecutionNotifications = coverage.gaps.map(({ path, reason, required }): sarif.Notification => ({
    level: required ? 'error' : 'note',
    message: plainMessage(reason),
    locations: [locationOf(path)],
  }));
  const run: sarif.Run = {
    tool: { driver: { name: 'TS Oracle', version, rules } },
    columnKind: 'utf16CodeUnits',
    invocations: [{ executionSuccessful: status !== 'incomplete', toolExecutionNotifications }],
    results: findings.map(resultOf),
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}

/** In SARIF, `[text](target)` is a link and `{0}` a placeholder. */
function plainMessage(text: string): sarif.Message {
  return { text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
