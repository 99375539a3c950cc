import { PERMISSIONS, POLICY, type Permission } from '../../../shared/health-policy';
import type { ConfigState } from './signals/model';

const TABLE = new Map<string, Permission>(Object.entries(POLICY));

/** An invalid config may have been meant to deny anything, so then only `validate-config` is allowed. */
export function permissionFor(kind: string, config: ConfigState): Permission {
  const given = TABLE.get(kind);
  if (given === undefined || (config.problem && kind !== 'validate-config')) return 'deny';
  const wanted = config.policy?.[kind] ?? given;
  return PERMISSIONS.indexOf(wanted) > PERMISSIONS.indexOf(given) ? wanted : given;
}
