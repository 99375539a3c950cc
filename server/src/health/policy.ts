import { PERMISSIONS, POLICY, type Permission } from '../../../shared/health-policy';
import type { ConfigState } from './signals/model';

const TABLE = new Map<string, Permission>(Object.entries(POLICY));

/** A config that cannot be read may have tightened anything, so then only its own check runs. */
export function permissionFor(kind: string, config: ConfigState): Permission {
  const given = TABLE.get(kind);
  if (given === undefined || (config.problem && kind !== 'validate-config')) return 'deny';
  const wanted = config.policy?.[kind] ?? given;
  return PERMISSIONS.indexOf(wanted) > PERMISSIONS.indexOf(given) ? wanted : given;
}
