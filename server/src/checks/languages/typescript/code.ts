import { isFunction, nameNodeOf, qualifiedName, spanOf, type Path } from '../../../syntax';
import type { Span } from '../../../text';
import { functionAround, nearest } from '../../file/ancestors';
import { castAround } from '../../file/cast-around';
import type { Code, MeasuredFunction, Surroundings } from '../../file/code';
import type { IndexedSource } from '../../file/indexed-source';
import { measureFunctions } from './functions';

const MEMBER =
  /^(?:Class(?:Private|Accessor)?(?:Method|Property)|ObjectMethod|TS\w+Signature|TSDeclareMethod)$/;

const namedAround = nearest(({ node }) => nameNodeOf(node));
const statementAround = nearest(
  ({ node }) => /(?:Statement|Declaration)$/.test(node.type) || MEMBER.test(node.type),
);

export function codeOf(file: IndexedSource): Code {
  const { text, lines, errors } = file.source;
  let functions: MeasuredFunction[] | undefined;
  return {
    text,
    lines,
    errors,
    syntax: file,
    uncommented: () => file.uncommented.text,
    functions: () => (functions ??= measureFunctions(file)),
    surroundingsOf: (span, isMeasured) => surroundingsOf(file, span, isMeasured),
  };
}

function surroundingsOf(file: IndexedSource, span: Span, isMeasured: boolean): Surroundings {
  const around = file.around(span);
  const holder = outermostFunction(around) ?? around;
  const named = namedAround(holder);
  // Only a finding in a comment starts where no node does.
  const own = around && spanOf(around.node).start === span.start ? around.node : undefined;
  const context = isMeasured
    ? own && isFunction(own) && own.body
    : statementAround((own ? undefined : file.after(span)) ?? around)?.node;
  return {
    symbol: named ? qualifiedName(file.source, named) : '',
    holder: holder && spanOf(holder.node),
    context: context ? spanOf(context) : undefined,
    cast: castAround(around),
  };
}

function outermostFunction(from: Path | undefined): Path | undefined {
  const own = functionAround(from);
  return own && (outermostFunction(own.parent) ?? own);
}
