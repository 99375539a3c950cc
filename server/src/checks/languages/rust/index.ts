import { loadGrammar } from '../../tree-sitter/reader';
import { FOREIGN_FOLDER } from '../conventions';
import type { Language } from '../language';
import { grammar } from './grammar';
import { native } from './native';
import { RustResolver } from './resolver';

/** What cargo builds, and tests that are meant not to compile. */
const LEFT_OUT = /(?:^|\/)(?:target\/(?:[^/]+\/)?(?:debug|release)|tests\/(?:ui|fail|compile[-_]fail))\//;

export const rust: Language = {
  name: 'rust',
  owns: (file) => file.endsWith('.rs'),
  isLeftOut: (file) => FOREIGN_FOLDER.test(file) || LEFT_OUT.test(file),
  mayRepeat: (file) => /(?:^|[/_])tests?\.rs$|(?:^|\/)examples\//.test(file),
  isManifest: (file) => /(?:^|\/)Cargo\.toml$/.test(file),
  cycleHelp: 'Move what both need to a crate of its own, or make it a dev-dependency if only tests need it.',
  loadReader: () => loadGrammar(grammar),
  openResolver: (files, manifests) => new RustResolver(files, manifests),
  native,
};
