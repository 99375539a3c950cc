import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { escapeHtml, showControls, showControlsInBlock } from '../../../shared/escape';
import { workflowCommand } from '../../src/cli/output/github';
import { paint, printLines, styled, type Line } from '../../src/cli/output/terminal';
import { escapePattern, shellWord } from '../../src/gaps/runners/script/command-line';
import { contentOf } from '../../src/mcp/answer';
import { code, fenced, inline, jsonLine, linkTo, terminalText } from '../../src/text';
import { seeded } from '../support/fuzz';
import { CONTROL, hostileText, WORKFLOW_COMMAND } from '../support/hostile-text';
import { markupIn, tokensOf } from '../support/markdown';

function holds(title: string, check: (one: string, other: string) => void, runs = 1000) {
  it(title, () => fc.assert(fc.property(hostileText, hostileText, check), seeded(runs)));
}

function printed(line: Line, isTTY: boolean) {
  let text = '';
  const stream = { isTTY, hasColors: () => true, write: (more: string) => (text += more) };
  printLines(stream as unknown as NodeJS.WriteStream, [line]);
  return text;
}

describe('text for a terminal or a CI log', () => {
  it('shows what it escapes, and leaves the rest alone', () => {
    assert.equal(terminalText('a\r\n\u001B[2J\u2028\u202E'), String.raw`a\r\n\u001b[2J\u2028\u202e`);
    assert.equal(terminalText(' ::error::a ##[b]'), String.raw` \u003a:error::a ##\u005bb]`);
    assert.equal(terminalText('C:\\é 😀 a::b #[c]'), 'C:\\é 😀 a::b #[c]');
  });

  holds('is one line with no control and no command, however it is put together', (one, other) => {
    const line = printed(styled`${one}${paint('red', other)}`, false);
    assert.equal(line.at(-1), '\n');
    assert.doesNotMatch(line.slice(0, -1), CONTROL);
    assert.doesNotMatch(line, WORKFLOW_COMMAND);
  });

  holds('has no escape sequence in colour but its own', (one, other) => {
    const line = printed(styled`${one}${paint('red', other)}`, true);
    const rest = line.replace('\u001B[31m', '').replace('\u001B[39m', '').slice(0, -1);
    assert.equal(rest, terminalText(one) + terminalText(other));
  });

  holds('keeps its meaning as JSON', (key, value) => {
    const line = jsonLine({ [key]: [value] });
    assert.deepEqual(JSON.parse(line), { [key]: [value] });
    assert.doesNotMatch(line.slice(0, -1), CONTROL);
    assert.doesNotMatch(line, WORKFLOW_COMMAND);
  });
});

describe('a replay line, as it is printed,', () => {
  holds('has a pattern that matches the name of its test', (name) => {
    const pattern = escapePattern(name.toWellFormed());
    assert.doesNotMatch(pattern, CONTROL);
    assert.match(name.toWellFormed(), new RegExp(`^${pattern}$`));
  });

  (process.platform === 'win32' ? it.skip : it)('has words that a shell reads back', () => {
    const words = fc.sample(hostileText, seeded(300)).map((word) => word.toWellFormed().replaceAll('\0', ''));
    const line = terminalText(`printf '%s\\0' ${words.map(shellWord).join(' ')}`);
    assert.deepEqual(execFileSync('bash', { input: line, encoding: 'utf8' }).split('\0'), [...words, '']);
  });
});

describe('text in a GitHub annotation', () => {
  const decode = (text: string) => text.replace(/%(?:0A|0D|25|2C|3A)/g, decodeURIComponent);

  holds('stays inside its own property or message', (one, other) => {
    const command = workflowCommand({ level: 'warning', file: one, title: other, message: other + one });
    assert.doesNotMatch(command, CONTROL);
    const [, properties, message] = /^::warning (.*?)::(.*)$/.exec(command)!;
    assert.deepEqual(
      [...properties.split(',').map(decode), decode(message)],
      [`file=${terminalText(one)}`, `title=${terminalText(other)}`, terminalText(other + one)],
    );
  });
});

describe('text in Markdown', () => {
  const contents = (markdown: string) =>
    tokensOf(markdown).flatMap(({ type, content }) => (content ? [[type, content]] : []));
  const withoutSpacing = (text: string) => text.replace(/[`\s]/g, '');

  holds('is the content of one code span', (one, other) => {
    fc.pre(/\S/.test(one) && /\S/.test(other));
    assert.deepEqual(contents(`${code(one)}, ${code(other)}`), [
      ['code_inline', showControls(one)],
      ['text', ', '],
      ['code_inline', showControls(other)],
    ]);
  });

  holds('is the content of one code block', (text) => {
    const markdown = `${fenced('diff', text)}\n\nafter`;
    assert.doesNotMatch(markdown.replace(/[\n\t]/g, ''), CONTROL);
    assert.deepEqual(contents(markdown), [
      ['fence', `${showControlsInBlock(text)}\n`],
      ['text', 'after'],
    ]);
  });

  holds(
    'is only text and code in a sentence, which loses no character',
    (one, other) => {
      assert.doesNotMatch(inline(one), CONTROL);
      const markdown = `${inline(one)}\n${inline(other)}`;
      assert.deepEqual(markupIn(markdown), []);
      const seen = tokensOf(markdown).map(({ content }) => content);
      assert.equal(withoutSpacing(seen.join('')), withoutSpacing(showControls(one) + showControls(other)));
    },
    5000,
  );

  it('leaves an ordinary sentence as it is, and a path or a type whole', () => {
    const ordinary = 'src/my_tax.ts:1:43 not-infected (> → >=): Add a test where `a * b` equals `100`.';
    assert.equal(inline(ordinary), ordinary);
    assert.equal(inline('a *&** b'), 'a `*&**` b');
    assert.equal(inline('src/__a__.ts has Promise<any>'), '`src/__a__.ts` has `Promise<any>`');
  });

  holds('cannot leave the label or the target of a link', (label, file) => {
    const tokens = tokensOf(`See [${code(label)}](${linkTo(`../${file}`, 1)})`);
    assert.deepEqual(tokens.map(({ type }) => type).slice(1, -1), [
      'text',
      'link_open',
      'code_inline',
      'link_close',
    ]);
    assert.equal(decodeURIComponent(tokens[2].attrGet('href')!), `../${file.toWellFormed()}#L1`);
  });

  holds('keeps its meaning as JSON for an agent, and opens no tag or image', (value) => {
    const [{ text }] = contentOf([{ json: JSON.stringify({ value }) }]) as { text: string }[];
    assert.deepEqual(JSON.parse(text), { value });
    assert.doesNotMatch(text, CONTROL);
    assert.ok(!markupIn(text).some((type) => /html|image/.test(type)));
  });
});

describe('text in HTML', () => {
  holds('opens no tag, ends no attribute, and reads back', (text) => {
    const escaped = escapeHtml(text);
    assert.doesNotMatch(escaped, /[<>"']|&(?!#\d+;)/);
    assert.doesNotMatch(escaped, CONTROL);
    assert.equal(
      escaped.replace(/&#(\d+);/g, (_, number) => String.fromCharCode(Number(number))),
      showControls(text),
    );
  });
});
