// The parts of the host's messages that we read. A changeset keeps its unknown keys, because its digest covers them.
import * as z from 'zod';
import { failure } from './failures';

const blobRef = z.string().regex(/^blob:[a-z0-9]+:[0-9a-f]+$/);

const treePath = z
  .string()
  .refine(
    (path) => !/^[a-z]:\/|[\\\0]/i.test(path) && path.split('/').every((part) => !/^\.{0,2}$/.test(part)),
    {
      error: 'Expected a path from the root, with "/" and no "." or ".."',
    },
  );

const baseline = z.looseObject({ rev: z.string(), dirty: z.string().optional() });
export type Baseline = z.infer<typeof baseline>;

const change = z.discriminatedUnion('kind', [
  z.looseObject({ kind: z.literal('create'), path: treePath, after: blobRef }),
  z.looseObject({ kind: z.literal('modify'), path: treePath, before: blobRef.optional(), after: blobRef }),
  z.looseObject({ kind: z.literal('delete'), path: treePath, before: blobRef.optional() }),
  z.looseObject({
    kind: z.literal('rename'),
    path: treePath,
    from: treePath,
    before: blobRef.optional(),
    after: blobRef.optional(),
  }),
]);
export type FileChange = z.infer<typeof change>;

export const initialize = z.object({
  protocolVersion: z.string(),
  workspace: z.object({ root: z.string(), baseline: baseline.optional() }),
});

export const initialized = z.object({
  grantedPermissions: z.object({
    read: z.array(z.string()).default([]),
    resourceLimits: z.object({ wallclockMs: z.int().min(0).optional() }).optional(),
  }),
  baseline: baseline.optional(),
});
export type Grant = z.infer<typeof initialized>['grantedPermissions'];

export const baselineChanged = z.object({ baseline });

export const evaluate = z.object({
  changeset: z.looseObject({ baseline, changes: z.array(change) }),
  scope: z.union([z.enum(['changeset', 'workspace']), z.object({ paths: z.array(treePath).min(1) })]),
  comparison: z.enum(['introduced', 'all', 'resolved']),
  configuration: z.strictObject({}, 'It takes no settings. Put them in ts-oracle.json').optional(),
  diagnosticSources: z.array(z.string().min(1)).optional(),
  rules: z.array(z.string().min(1)).optional(),
});
export type Evaluate = z.infer<typeof evaluate>;

export const tree = z.object({
  entries: z.array(
    z.object({ path: z.string(), blobId: z.string().optional(), kind: z.enum(['file', 'dir', 'symlink']) }),
  ),
  truncated: z.boolean().optional(),
});

export const blobs = z.object({
  blobs: z.array(z.object({ id: z.string(), encoding: z.enum(['utf-8', 'base64']), bytes: z.string() })),
});

export function paramsOf<Params>(schema: z.ZodType<Params>, given: unknown): Params {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const { path, message } = error.issues[0] ?? { path: [], message: error.message };
  const kind = path[0] === 'changeset' ? 'invalidChangeset' : 'invalidParams';
  throw failure(kind, `${path.join('.') || 'params'}: ${message}.`);
}
