// A lint rule: in `server/src`, imports point down the layers, and enter a folder through its index.ts.
import path from 'node:path';

const SOURCE = path.join(import.meta.dirname, 'server', 'src');

/** From the top. Folders of one layer do not import each other. */
const LAYERS = [
  ['cli'],
  ['lsp', 'mcp', 'asp'],
  ['workspace'],
  ['health', 'query', 'gaps', 'types', 'checks'],
  ['git', 'storage', 'config', 'syntax'],
  ['files', 'text'],
  ['refusal', 'group-by', 'get-or-add'],
];

const partsOf = (file) => path.relative(SOURCE, file).replace(/\.ts$/, '').split(path.sep);
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function faultOf(file, specifier) {
  const [from] = partsOf(file);
  if (specifier === 'vscode') return 'Only client/ knows the editor.';
  if (specifier.startsWith('vscode-language') && from !== 'lsp') return 'Only lsp/ knows LSP.';
  if (!specifier.startsWith('.')) return undefined;
  const parts = partsOf(path.resolve(path.dirname(file), specifier));
  const [to] = parts;
  if (to === '..')
    return parts.includes('client') ? 'Share code with the client through shared/.' : undefined;
  if (to === from) return undefined;
  if (layerOf(to) <= layerOf(from)) return `${from}/ may import only from the layers below it.`;
  return parts.length > 1 ? `Import ${to}/ through its index.ts.` : undefined;
}

export default {
  meta: { name: 'layers' },
  rules: {
    imports: {
      create(context) {
        const check = ({ source }) => {
          const message = typeof source?.value === 'string' && faultOf(context.filename, source.value);
          if (message) context.report({ node: source, message });
        };
        return {
          ImportDeclaration: check,
          ImportExpression: check,
          ExportAllDeclaration: check,
          ExportNamedDeclaration: check,
        };
      },
    },
  },
};
